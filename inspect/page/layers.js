// The column of cards: one for each layer, then the libraries' and the globals'.

import { newRow, shapeOf } from './controls.js';
import { byId, el, fill, icon, isEnabled, isNew, setEnabled } from './dom.js';
import { pickLayer } from './picker.js';

// rows holds the row of each control, and cards the element of each section, by name.
const rows = new Map();
const cards = new Map();
// folded holds the user's choice for each card that they have opened or closed.
const folded = new Map();
// An inherited layer with more controls would push the material's own layers off the screen.
const mostUnfoldedControls = 12;
let shownId;
let dragged = null;

// showLayers builds the cards again only if their shape differs, so a slider stays in the hand.
export function showLayers(view, act) {
  const panel = byId('values');
  const sections = view?.sections ?? [];
  const shape = sections.map((s) => [s.name, s.shader, s.isOn, s.isInherited, s.place, s.controls.map(shapeOf)]);
  if (isNew(panel, [view?.id, view?.isLoading, shape, view?.globals.map(shapeOf)])) rebuild(panel, view, act);
  for (const section of sections) {
    const card = cards.get(section.name);
    card.classList.toggle('unsaved', section.isUnsaved || [section.opacity, ...section.controls].some((c) => c?.isUnsaved));
    if (section.shader) card.querySelector('.head .switch').checked = section.isOn;
  }
  for (const control of [...sections.flatMap((s) => [s.opacity ?? [], s.controls].flat()), ...(view?.globals ?? [])]) {
    rows.get(control.name)?.show(control);
  }
}

function rebuild(panel, view, act) {
  const focused = panel.contains(document.activeElement) && document.activeElement.dataset.focus;
  const scrolled = view?.id === shownId ? panel.scrollTop : 0;
  shownId = view?.id;
  rows.clear();
  cards.clear();
  if (!view || view.isLoading) {
    fill(panel, el('p.hint', {}, view ? 'This material has not loaded.' : 'Materials appear here as the game loads them.'));
    return;
  }
  const layers = view.sections.filter((s) => s.shader);
  const stacked = layers.filter((s) => s.place >= 0).length;
  const hasOwn = layers.some((s) => !s.isInherited);
  const startsFolded = (s) => hasOwn && s.isInherited && s.controls.length > mostUnfoldedControls;
  const add = el('button', {
    id: 'add', 'data-focus': 'add',
    onclick: async () => {
      const shader = await pickLayer(view.id);
      if (shader) act({ do: 'add', name: shader });
    },
  }, icon('add'), 'Add layer');
  fill(panel,
    el('div.heading', {}, el('h2', {}, 'Layers'), el('small', {}, 'each covers those before it'), add),
    layers.map((layer) => layerCard(layer, stacked, startsFolded(layer), act)),
    view.sections.length > layers.length && el('div.heading', {}, el('h2', {}, 'Libraries and template')),
    view.sections.filter((s) => !s.shader).map((s) => card(s.name, [], grouped(s.controls, act))),
    view.globals.length > 0 && [
      el('div.heading', {}, el('h2', {}, 'Globals'), el('small', {}, 'for every material, and not saved')),
      el('div.card', { id: 'globals' }, el('div.body', {}, grouped(view.globals, act, ['setGlobal', 'resetGlobal']))),
    ]);
  panel.scrollTop = scrolled;
  if (focused) ([...panel.querySelectorAll('[data-focus]')].find((element) => element.dataset.focus === focused) ?? add).focus();
}

function rowOf(control, act, verbs) {
  rows.set(control.name, newRow(control, act, verbs));
  return rows.get(control.name).element;
}

// grouped puts textures and constants under headings of their own, unless @group gives them one.
function grouped(controls, act, verbs) {
  const groups = new Map([['', []]]);
  for (const control of controls) {
    const name = control.group || (control.isConstant && 'Constants') || (control.kind === 'image' && !verbs && 'Textures') || '';
    groups.set(name, [...(groups.get(name) ?? []), rowOf(control, act, verbs)]);
  }
  return [...groups].map(([name, members]) => (name ? el('div', { role: 'group', 'aria-label': name }, el('h3', {}, name), members) : members));
}

function card(name, head, body, subtitle, startsFolded = false) {
  const contents = el('div.body', { hidden: folded.get(name) ?? startsFolded }, body);
  const fold = el('button.fold', {
    'aria-expanded': String(!contents.hidden), 'data-focus': `${name} fold`,
    onclick: () => {
      contents.hidden = !contents.hidden;
      folded.set(name, contents.hidden);
      fold.setAttribute('aria-expanded', String(!contents.hidden));
    },
  }, icon('fold'), el('b', {}, name), el('i.mark'), el('small', {}, subtitle));
  cards.set(name, el('div.card', { 'data-layer': name }, el('div.head', {}, fold, head), contents));
  return cards.get(name);
}

function layerCard(layer, stacked, startsFolded, act) {
  const { name, place } = layer;
  const isOurs = place >= 0;
  const button = (kind, title, isUsable, action) => {
    const element = el(`button.icon.${kind}`, {
      title, 'aria-label': `${title}: ${name}`, 'data-focus': `${name} ${kind}`,
      onclick: () => isEnabled(element) && act({ name, ...action }),
    }, icon(kind));
    setEnabled(element, isUsable);
    return element;
  };
  const up = button('up', 'Move earlier (Alt+Up)', place > 0, { do: 'move', to: place - 1 });
  const down = button('down', 'Move later (Alt+Down)', isOurs && place < stacked - 1, { do: 'move', to: place + 1 });
  const remove = button('remove', layer.isInherited ? 'An inherited layer can only be switched off' : 'Remove', isOurs && !layer.isInherited, { do: 'remove' });
  const power = el('input.switch', {
    type: 'checkbox', role: 'switch', title: 'On or off', 'aria-label': `Layer ${name}`, 'data-focus': `${name} switch`, disabled: !isOurs,
    onchange: () => act({ do: 'switch', name, on: power.checked }),
  });
  const origin = !isOurs ? 'added by the game' : layer.isInherited && 'inherited';
  const body = layer.isOn && [rowOf(layer.opacity, act), grouped(layer.controls, act)];
  const element = card(name, [up, down, remove, power], body, [layer.shader, origin].filter(Boolean).join(' · '), startsFolded);
  element.classList.toggle('off', !layer.isOn);
  element.querySelector('.body').inert = !isOurs;
  element.addEventListener('keydown', (event) => {
    const pressed = event.altKey && { ArrowUp: up, ArrowDown: down }[event.key];
    if (!pressed) return;
    event.preventDefault();
    pressed.click();
  });
  if (isOurs) allowDragging(element, layer, act);
  return element;
}

// A layer that is dropped on another takes its place.
function allowDragging(element, layer, act) {
  const head = element.querySelector('.head');
  const unmark = () => element.classList.remove('drop-before', 'drop-after');
  head.draggable = true;
  head.addEventListener('dragstart', (event) => {
    dragged = layer;
    event.dataTransfer.effectAllowed = 'move';
    event.dataTransfer.setData('application/x-sinter-layer', layer.name);
  });
  head.addEventListener('dragend', () => { dragged = null; });
  element.addEventListener('dragleave', unmark);
  element.addEventListener('dragover', (event) => {
    if (!dragged || dragged === layer) return;
    event.preventDefault();
    element.classList.add(dragged.place > layer.place ? 'drop-before' : 'drop-after');
  });
  element.addEventListener('drop', (event) => {
    event.preventDefault();
    unmark();
    if (dragged) act({ do: 'move', name: dragged.name, to: layer.place });
  });
}
