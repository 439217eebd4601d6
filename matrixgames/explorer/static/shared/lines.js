// A game with side lines: every line in full, the main one first, and the moves to the position shown.

import { packList, packTable, unpackList, unpackTable } from "./address.js";

const startsWith = (line, moves) => moves.every((move, ply) => line[ply] === move);

export class Lines {
  constructor(lines, moves) {
    this.moves = moves;
    this.lines = lines;
    if (lines.some((line) => startsWith(line, moves)) || !moves.length) return;
    const extended = lines.findIndex((line) => startsWith(moves, line));
    this.lines = extended < 0 ? [...lines, moves] : lines.with(extended, moves);
  }

  static from({ moves, lines }) {
    return new Lines(lines ? unpackTable(lines) : [], moves ? unpackList(moves) : []);
  }

  get params() {
    const [moves, lines] = [packList(this.moves), packTable(this.lines)];
    return { moves: moves || null, lines: lines === moves ? null : lines };
  }

  /** The whole line that the position stands in. */
  get line() {
    return this.lines.find((line) => startsWith(line, this.moves)) ?? [];
  }

  get atEnd() {
    return this.line.length === this.moves.length;
  }

  get isSideLine() {
    return this.lines.indexOf(this.line) > 0;
  }

  at(moves) {
    return new Lines(this.lines, moves);
  }

  after(move) {
    return this.at([...this.moves, move]);
  }

  atPly(ply) {
    return this.at(this.line.slice(0, Math.max(0, ply)));
  }

  promoted() {
    return new Lines([this.line, ...this.lines.filter((line) => line !== this.line)], this.moves);
  }

  /** Without the last move shown and all that follows it. */
  pruned() {
    const kept = this.lines.filter((line) => !startsWith(line, this.moves));
    return new Lines(kept, this.moves.slice(0, -1));
  }

  /** Each line as the ply at which it leaves the lines before it, and its moves. */
  get branches() {
    const shared = (line, other) => line.findIndex((move, ply) => move !== other[ply]);
    return this.lines.map((line, index) => ({
      line,
      from: Math.max(0, ...this.lines.slice(0, index).map((other) => shared(line, other))),
    }));
  }

  /** Whether these moves lie on the current line. */
  follows(moves) {
    return startsWith(this.line, moves);
  }
}
