// A game with side lines: every line in full, the main one first, and the moves to the position shown.

import { packList, packTable, unpackList, unpackTable } from "./address.js";

const startsWith = (line, moves) => moves.every((move, ply) => line[ply] === move);

/** The number of moves with which two lines both begin. */
export function agreement(line, other) {
  const ply = line.findIndex((move, index) => move !== other[index]);
  return ply < 0 ? line.length : ply;
}

/** Moves that no line has yet prolong the line at whose end they leave the others, or start one. */
function including(lines, moves) {
  const known = Math.max(...lines.map((line) => agreement(line, moves)));
  if (known === moves.length) return lines;
  const ended = lines.findIndex((line) => line.length === known && startsWith(moves, line));
  return ended < 0 ? [...lines, moves] : lines.with(ended, moves);
}

export class Lines {
  /** While the game is `paused`, no engine moves. The next move ends that. */
  constructor(lines = [], moves = [], paused = false) {
    const all = including(lines.length ? lines : [[]], moves);
    const isNew = (line, index) => !all.slice(0, index).some((other) => startsWith(other, line));
    Object.assign(this, { lines: all.filter(isNew), moves, paused });
  }

  static from({ moves = "", lines = "", paused }) {
    const filled = (line) => line.filter(Boolean);
    return new Lines(unpackTable(lines).map(filled), filled(unpackList(moves)), Boolean(paused));
  }

  get params() {
    const [moves, lines] = [packList(this.moves), packTable(this.lines)];
    return {
      moves: moves || null,
      lines: lines === moves ? null : lines,
      paused: this.paused ? "1" : null,
    };
  }

  /** The whole line that the position stands in. */
  get line() {
    return this.lines.find((line) => startsWith(line, this.moves));
  }

  get atEnd() {
    return this.line.length === this.moves.length;
  }

  /** Whether an engine whose turn it is should move. */
  get isLive() {
    return this.atEnd && !this.paused;
  }

  get isSideLine() {
    return this.lines.indexOf(this.line) > 0;
  }

  /** A step back along a side line may arrive at the end of another, and must not play on there. */
  at(moves) {
    const there = new Lines(this.lines, moves);
    const goesOn = this.lines.some((line) => line.length > moves.length && startsWith(line, moves));
    return new Lines(this.lines, moves, this.paused || (there.atEnd && goesOn));
  }

  after(...moves) {
    return new Lines(this.lines, [...this.moves, ...moves]);
  }

  atPly(ply) {
    return this.at(this.line.slice(0, Math.max(0, ply)));
  }

  resumed() {
    return this.after();
  }

  promoted() {
    return new Lines([this.line, ...this.lines], this.moves, this.paused);
  }

  /** Without the last move shown and all that follows it. The lines keep their order. */
  pruned() {
    const before = this.moves.slice(0, -1);
    const cut = (line) => (startsWith(line, this.moves) ? before : line);
    return new Lines(this.lines.map(cut), before, true);
  }

  /**
   * `known` is the server's reading of the lines, with a { move, player, label } for each legal
   * move. This is the game in its spelling, or null if that is the same.
   */
  respelled(known) {
    const lines = this.lines.map((line, n) => line.map((move, ply) => known[n][ply]?.move ?? move));
    if (packTable(lines) === packTable(this.lines)) return null;
    const moves = lines[this.lines.indexOf(this.line)].slice(0, this.moves.length);
    return new Lines(lines, moves, this.paused);
  }

  /** Each line as the ply at which it leaves the lines before it, and its moves. */
  get branches() {
    return this.lines.map((line, index) => ({
      line,
      from: Math.max(0, ...this.lines.slice(0, index).map((other) => agreement(line, other))),
    }));
  }
}
