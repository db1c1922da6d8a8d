// The material's text, with what Save would change.

import { byId, el, fill, isNew, toast } from './dom.js';

// Comparing takes time and memory in the product of the two lengths.
const mostCells = 1e6;

const linesOf = (text) => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []);

// compare returns [kind, line] for each line, where the kind is 'same', 'removed' or 'added'.
function compare(before, after) {
  let head = 0;
  let tail = 0;
  const shorter = Math.min(before.length, after.length);
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const a = before.slice(head, before.length - tail);
  const b = after.slice(head, after.length - tail);

  // common[i][j] counts the lines that a and b share from i and j on.
  const isSmall = a.length * b.length <= mostCells;
  const common = isSmall ? Array.from({ length: a.length + 1 }, () => new Uint32Array(b.length + 1)) : null;
  for (let i = a.length - 1; isSmall && i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const middle = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (a[i] === b[j]) {
      middle.push(['same', a[i++]]);
      j++;
    } else if (j === b.length || (i < a.length && (!isSmall || common[i + 1][j] >= common[i][j + 1]))) {
      middle.push(['removed', a[i++]]);
    } else {
      middle.push(['added', b[j++]]);
    }
  }
  const same = (line) => ['same', line];
  return [...after.slice(0, head).map(same), ...middle, ...after.slice(after.length - tail).map(same)];
}

// colored tells a line's headers, keys, strings and comments apart, well enough to read by.
function colored(line) {
  const tokens = /(^\s*\[\[?[a-z][\w.]*\]\]?)|("(?:\\.|[^"\\])*"|'[^']*')|(#.*)|([\w.-]+(?=\s*=))|[\w.-]+|./gsu;
  const kinds = ['header', 'string', 'comment', 'key'];
  return Array.from(line.matchAll(tokens), ([token, ...groups]) => {
    const kind = kinds[groups.findIndex(Boolean)];
    return kind ? el(`span.${kind}`, {}, token) : token;
  });
}

export function codeLine(kind, number, contents) {
  return el(`div.line.${kind}`, {}, el('span.gutter', { 'aria-hidden': 'true' }, number), el('code', {}, contents));
}

export function showFile(view) {
  const panel = byId('file');
  if (!isNew(panel, [view?.text, view?.savedText, view?.cannotSave])) return;
  let number = 0;
  const lines = compare(linesOf(view?.savedText), linesOf(view?.text))
    .map(([kind, line]) => codeLine(kind, kind === 'removed' ? '−' : ++number, line.length < 1000 ? colored(line) : line));
  const copy = () => navigator.clipboard.writeText(view.text).then(() => toast('Copied', 'done'), (error) => toast(error.message));
  fill(panel,
    view?.text && navigator.clipboard && el('button.copy', { onclick: copy }, 'Copy'),
    view?.cannotSave && el('p.hint', {}, `Edits show in the game but cannot be saved: ${view.cannotSave}.`),
    el('div.code', {}, lines));
  const change = panel.querySelector('.added, .removed');
  const isInView = change && change.offsetTop > panel.scrollTop && change.offsetTop < panel.scrollTop + panel.clientHeight - 100;
  if (change && !isInView) panel.scrollTop = change.offsetTop - 60;
}
