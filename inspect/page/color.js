// A material's numbers are linear, and "#rrggbb" is sRGB.

const encode = (c) => (c <= 0.0031308 ? 12.92 * c : 1.055 * c ** (1 / 2.4) - 0.055);
const decode = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);

// strengthOf is above 1 for light that is brighter than a picker can show.
const strengthOf = (color) => Math.max(1, ...color.slice(0, 3));

export function toHex(color) {
  const byte = (c) => Math.round(255 * encode(Math.max(c, 0) / strengthOf(color)));
  return `#${color.slice(0, 3).map((c) => byte(c).toString(16).padStart(2, '0')).join('')}`;
}

// picked returns the value for a colour that is given another hue. It keeps its strength and its alpha.
export function picked(hex, before) {
  const alpha = before.slice(3);
  if (strengthOf(before) === 1 && alpha.every((a) => a === 1)) return hex;
  const channel = (digits) => Number((decode(parseInt(digits, 16) / 255) * strengthOf(before)).toPrecision(4));
  return [...hex.match(/\w\w/g).map(channel), ...alpha];
}
