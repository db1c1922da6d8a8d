// The game holds all that is edited. This keeps the page in step with it, and sends it what the user does.

import { Refusal, get, post, resume } from './api.js';
import { byId, icon, isEnabled, pause, setEnabled, setText, splitPath, toast } from './dom.js';
import { showFile } from './file.js';
import { showLayers } from './layers.js';
import { MaterialList } from './list.js';
import { Pictures } from './pictures.js';
import { showCounts, showObstacle, showPasses, showProblems } from './reports.js';

const pollEvery = 250;
// The game's own changes of values have no revision, so the view is also asked for this often.
const refreshEvery = 1000;
const patience = 5000;

const pictures = new Pictures();
const list = new MaterialList(pictures, select);

// hello is null while the game is away. key outlasts that.
let hello = null;
let key = '';
let state = null;
let selected = null;
let view = null;
let viewedAt = 0;

// queue holds the actions that wait to be sent. turn counts whatever outdates a view that is on its way.
const queue = [];
let isSending = false;
let turn = 0;

function act(action) {
  if (!selected || !hello) return;
  if (action.gesture && queue.at(-1)?.action.gesture === action.gesture) queue.pop();
  queue.push({ id: selected.id, action });
  turn++;
  if (!isSending) sendQueue();
}

async function sendQueue() {
  isSending = true;
  document.body.classList.add('busy');
  while (queue.length > 0) {
    const { id, action } = queue.shift();
    try {
      const next = await post(`api/materials/${id}`, action);
      if (queue.length === 0 && id === selected?.id) show(next);
      toast(action.do === 'save' ? `Saved ${next.name}` : '', 'done');
    } catch (error) {
      toast(error instanceof Refusal ? error.message : 'The game did not answer.');
      if (queue.length === 0 && view) show(view); // which puts the control back
    }
    pictures.outdate(id);
  }
  isSending = false;
  document.body.classList.remove('busy');
}

async function refreshView() {
  if (!selected || isSending) return;
  const asked = ++turn;
  viewedAt = performance.now();
  try {
    const next = await get(`api/materials/${selected.id}`);
    if (asked === turn) show(next);
  } catch {
    // The next poll finds out whether the material has closed or the game has gone.
  }
}

function select(row) {
  selected = row;
  viewedAt = 0;
  turn++;
  pictures.watch(row?.id);
  if (!row) {
    show(null);
    return;
  }
  history.replaceState(null, '', `#${encodeURIComponent(row.name)}`);
  refreshView();
}

function show(next) {
  view = next;
  const [folder, file] = splitPath(view?.name ?? 'No material is open');
  setText(byId('name'), file);
  setText(byId('about'), [folder, view?.template && `on ${view.template}`].filter(Boolean).join('  '));
  document.title = `${view?.isUnsaved ? '• ' : ''}${file} – Sinter inspector`;
  byId('unsaved').hidden = !view?.isUnsaved;
  showButtons();
  showObstacle(view?.obstacle, act);
  showLayers(view, act);
  showFile(view);
  showPasses(view ?? { passes: [] });
}

function showButtons() {
  const isLive = Boolean(hello && view);
  const isFree = isLive && !view.obstacle;
  setEnabled(byId('undo'), isFree && view.canUndo);
  setEnabled(byId('redo'), isFree && view.canRedo);
  setEnabled(byId('discard'), isLive && view.isUnsaved);
  setEnabled(byId('save'), isFree && view.isUnsaved && !view.cannotSave);
  byId('save').title = view?.cannotSave ? `Cannot save: ${view.cannotSave}` : 'Write the changes to the file (Ctrl+S)';
}

function showConnection(trouble) {
  document.body.classList.toggle('away', Boolean(trouble));
  byId('values').inert = Boolean(trouble);
  byId('gone').hidden = !trouble;
  setText(byId('gone'), trouble);
  setText(byId('connection'), trouble ? 'Reconnecting' : 'Live');
  pictures.setLive(Boolean(hello?.hasPictures));
  showButtons();
}

function wantedName() {
  try {
    return selected?.name ?? decodeURIComponent(location.hash.slice(1));
  } catch {
    return ''; // a mistyped link
  }
}

async function poll() {
  const timeout = AbortSignal.timeout(patience);
  const isFirst = !hello;
  hello ??= await get('api/hello', timeout);
  key = hello.key;
  const before = isFirst ? null : state;
  state = await get('api/state', timeout);
  showConnection('');
  showCounts(state);
  showProblems(state.problems);
  if (JSON.stringify(state.lastReload) !== JSON.stringify(before?.lastReload)) pictures.outdateAll();
  if (state.roster !== before?.roster) list.setRows(await get('api/materials', timeout), wantedName());
  list.setMarks(state.unsaved, state.broken);
  if (state.revision !== before?.revision || performance.now() - viewedAt > refreshEvery) refreshView();
}

async function lose(error) {
  hello = null;
  queue.length = 0;
  if (error.status !== 403) {
    const advice = view?.isUnsaved ? ' If it has stopped, copy your unsaved edits from the File tab before it starts again.' : '';
    showConnection(`The game has gone. This page will reconnect when it is back.${advice}`);
  } else if (!(await resume(key, error.challenge))) {
    showConnection('The game has started again with another secret. Open the link that it printed.');
  }
}

async function follow() {
  for (;;) {
    if (!document.hidden) await poll().catch(lose);
    await pause(pollEvery);
  }
}

function setUpTabs() {
  const tabs = [...byId('tabs').children];
  const main = document.querySelector('main');
  const visible = () => tabs.filter((tab) => tab.offsetParent);
  const choose = (chosen) => {
    main.dataset.tab = chosen.dataset.tab;
    for (const tab of tabs) {
      tab.setAttribute('aria-selected', String(tab === chosen));
      tab.tabIndex = tab === chosen ? 0 : -1;
    }
  };
  tabs.forEach((tab) => tab.addEventListener('click', () => choose(tab)));
  byId('tabs').addEventListener('keydown', (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = visible().at((visible().indexOf(event.target) + step) % visible().length);
    choose(next);
    next.focus();
  });
  // A wide window has the layers in a column of their own, and no tab for them.
  matchMedia('(max-width: 1000px)').addEventListener('change', () => choose(visible()[0]));
  choose(visible()[0]);
}

function onKey(event) {
  const { target } = event;
  const isTyping = target.matches?.('input[type=text], input[type=search], input:not([type])');
  if (byId('picker').open) return;
  if (event.key === '/' && !isTyping) {
    event.preventDefault();
    byId('search').select();
  }
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const action = { s: 'save', y: 'redo', z: event.shiftKey ? 'redo' : 'undo' }[event.key.toLowerCase()];
  const hasOwnUndo = isTyping && (target.type === 'search' || target.dataset.typed);
  if (!action || (hasOwnUndo && action !== 'save')) return;
  event.preventDefault();
  if (target.dataset?.typed) target.dispatchEvent(new Event('change')); // save what has been typed, too
  act({ do: action });
}

for (const name of ['undo', 'redo', 'discard', 'save']) {
  const button = byId(name);
  // A field that has just lost the focus may have sent an edit, which the buttons do not show yet.
  button.addEventListener('click', () => (isEnabled(button) || isSending) && act({ do: name }));
}
byId('undo').append(icon('undo'));
byId('redo').append(icon('redo'));
byId('toast').addEventListener('click', () => toast(''));
document.addEventListener('keydown', onKey);
setUpTabs();
showButtons();
follow();
