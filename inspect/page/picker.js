// The dialog that chooses a layer's shader or a texture's image.

import { get } from './api.js';
import { byId, el, fill, matcher, setText, splitPath } from './dom.js';

const mostShown = 60;
const builtInImages = ['white', 'black', 'transparent', 'flat-normal'];

// thumbnail shows an image's extension if the game cannot decode it, as with most compressed formats.
export function thumbnail(path, address) {
  if (builtInImages.includes(path)) return el(`span.thumbnail.${path}`);
  const tile = el('span.thumbnail');
  const fallBack = () => setText(tile, path.split('.').at(-1).slice(0, 4));
  if (address) tile.append(el('img', { src: address, alt: '', loading: 'lazy', onerror: fallBack }));
  else fallBack();
  return tile;
}

export const pickLayer = (id) => pick('Add a layer', `api/materials/${id}/layers`, () => null);

export const pickImage = (label) => pick(`Image for ${label}`, 'api/images', (path) => thumbnail(path, `api/thumbnail?file=${encodeURIComponent(path)}`));

// pick resolves to a path, or to '' if the dialog is dismissed.
function pick(title, address, pictureOf) {
  const dialog = byId('picker');
  const search = byId('picker-search');
  const options = new Map();
  let choices = null;
  let offered = [];
  let active = 0;
  let resolve;
  // The close event comes later, and by then the dialog may be open for something else.
  const finish = (path) => {
    dialog.close();
    resolve(path);
  };

  const optionOf = ({ path, about }) => {
    const [folder, file] = splitPath(path);
    return el('div.option', { role: 'option', onclick: () => finish(path) },
      pictureOf(path), el('span.names', {}, el('span', {}, el('em', {}, folder), file), el('small', {}, about)));
  };
  const activate = (index) => {
    active = Math.max(Math.min(index, offered.length - 1), 0);
    [...byId('picker-list').children].forEach((option, i) => {
      option.id = `option-${i}`;
      option.setAttribute('aria-selected', String(i === active));
      if (i === active) option.scrollIntoView({ block: 'nearest' });
    });
    search.setAttribute('aria-activedescendant', `option-${active}`);
  };
  const draw = () => {
    const matches = matcher(search.value);
    const found = (choices ?? []).filter((choice) => matches(choice.path));
    offered = found.slice(0, mostShown);
    for (const choice of offered.filter((one) => !options.has(one))) options.set(choice, optionOf(choice));
    fill(byId('picker-list'), offered.map((choice) => options.get(choice)));
    let note = '↑ ↓ to choose, Enter to take it, Esc to leave';
    if (!choices) note = 'Looking…';
    else if (found.length === 0) note = 'Nothing matches. Enter takes the path as it is typed.';
    else if (found.length > mostShown) note = `${found.length - mostShown} more; type to narrow them down.`;
    setText(byId('picker-note'), note);
    activate(0);
  };
  const listed = get(address).catch(() => []).then((list) => {
    choices = list;
    if (search.oninput === draw) draw();
  });

  search.oninput = draw;
  search.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== 'Enter') return;
    event.preventDefault();
    await listed;
    if (search.oninput !== draw || !dialog.open) return;
    if (step) activate(active + step);
    else finish(offered[active]?.path ?? search.value.trim());
  };
  dialog.onclick = (event) => event.target === dialog && finish('');
  setText(byId('picker-title'), title);
  search.value = '';
  draw();
  dialog.showModal();
  dialog.onclose = () => dialog.open || resolve('');
  return new Promise((settle) => { resolve = settle; });
}
