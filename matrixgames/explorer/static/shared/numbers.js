// Spelling numbers. The server sends { value, exact }, where `exact` is a fraction if one is known.

const LONGEST_FRACTION = 15;

export const withMinus = (text) => text.replaceAll("-", "−");
export const withSign = (text, value) => (value > 0 ? "+" : "") + withMinus(text);
export const percent = (chance, digits = 1) => `${(100 * chance).toFixed(digits)}%`;
export const count = (number) => number.toLocaleString("en");

/** Six digits, marked where they are not the whole truth. */
export function decimal({ value }) {
  const rounded = Number(value.toPrecision(6));
  return (rounded === value ? "" : "≈") + withMinus(String(rounded));
}

export function fraction(number, longest = LONGEST_FRACTION) {
  return number.exact?.length <= longest ? withMinus(number.exact) : decimal(number);
}

/** A game's value: "=" and a fraction if it is proven, and "≈" and a decimal if not. */
export function verdict(number, longest = LONGEST_FRACTION) {
  const { value, exact } = number;
  if (exact?.length <= longest) return { mark: "=", text: withSign(exact, value) };
  const digits = Math.abs(value) < 10 ? 2 : 1;
  const rounded = Number(value.toFixed(digits));
  // The dots say that a proven fraction was too long for its place.
  if (exact)
    return { mark: "=", text: `${withSign(value.toFixed(9).slice(0, digits - 9), value)}…` };
  return { mark: "≈", text: withSign(rounded.toFixed(digits), rounded) };
}

export const verdictText = (number) => Object.values(verdict(number)).join(" ");
