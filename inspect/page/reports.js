// What is only read: errors, conflicts, passes and counts.

import { byId, counted, el, fill, isNew, setText } from './dom.js';
import { codeLine } from './file.js';

function problemOf({ file, line, message, firstLine, source }) {
  return el('div.problem', {},
    el('p', {}, file && el('b', {}, line ? `${file}:${line}` : file), ` ${message}`),
    source && el('div.code', {}, source.map((text, i) => codeLine(firstLine + i === line ? 'faulty' : 'same', firstLine + i, text))));
}

export function showProblems(problems) {
  const notice = byId('problems');
  if (!isNew(notice, problems)) return;
  notice.hidden = problems.length === 0;
  fill(notice, el('details', { open: true },
    el('summary', {}, `${counted(problems.length, 'error')}. The last good versions are still drawn.`), problems.map(problemOf)));
}

const table = (headings, rows) => el('table', {},
  el('thead', {}, el('tr', {}, headings.map((heading) => el('th', { scope: 'col' }, heading)))),
  el('tbody', {}, rows.map((cells) => el('tr', {}, cells.map((cell) => el('td', {}, cell))))));

export function showObstacle(obstacle, act) {
  const notice = byId('obstacle');
  if (!isNew(notice, obstacle ?? null)) return;
  notice.hidden = !obstacle;
  if (!obstacle) return;
  if (!obstacle.conflicts) {
    fill(notice, el('h2', {}, 'The file on disk cannot be used as it is. Unsaved edits are kept until it is mended.'), obstacle.problems.map(problemOf));
    return;
  }
  const choose = (id, label) => el('button', { id, onclick: () => act({ do: id, name: obstacle.stamp }) }, label);
  fill(notice,
    el('h2', {}, 'The file has changed on disk, in places that you have edited too.'),
    table(['What', 'Yours', 'On disk'], obstacle.conflicts.map((c) => [c.what, c.mine, c.theirs])),
    el('p.choices', {}, choose('keepMine', 'Keep yours'), choose('keepTheirs', 'Keep the disk’s'),
      el('small', {}, 'All other changes of both are merged, and Undo gives the other choice.')));
}

function stageOf({ stage, module, calls }) {
  const supplier = (call) => [call.provider, call.layer && el('span.tag', {}, call.layer)];
  return [
    el('h3', {}, `${stage} stage`, el('small', {}, module)),
    calls.length > 0 && table(['Function', 'Supplied by', 'Called from'], calls.map((call) => [call.function, supplier(call), call.caller])),
  ];
}

function passOf({ name, bindings, stages }, index) {
  const rows = bindings.map((b) => [`${b.set}, ${b.binding}`, b.name, b.count === '1' ? b.type : `${b.type} × ${b.count}`, b.stages.replaceAll('|', ', '), b.isEngines ? 'engine' : 'material']);
  return el('details', { open: index === 0 },
    el('summary', {}, el('b', {}, name), el('small', {}, `${counted(stages.length, 'stage')}, ${counted(bindings.length, 'binding')}`)),
    stages.map(stageOf),
    rows.length > 0 && [el('h3', {}, 'Bindings'), table(['Set, binding', 'Name', 'Type', 'Stages', 'Owner'], rows)]);
}

export function showPasses({ passes, way = 'bound', why }) {
  if (!isNew(byId('passes'), [passes, way, why])) return;
  const note = way !== 'bound' && 'The table takes the place of those of the material’s bindings that a row can hold.';
  fill(byId('passes'), (note || why) && el('p.hint', {}, [`Drawn in the ${way} way${why ? `: ${why}` : ''}.`, note].filter(Boolean).join(' ')), passes.map(passOf));
}

const bytes = (count) => (count < 2 ** 20 ? `${Math.ceil(count / 1024)} KiB` : `${(count / 2 ** 20).toFixed(1)} MiB`);
const time = (milliseconds) => `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;

export function showCounts(state) {
  const counts = [
    counted(state.materials, 'material'), counted(state.instances, 'instance'), counted(state.pipelines, 'pipeline'),
    `${state.latePipelines} late`, `${counted(state.textures, 'texture')}, ${bytes(state.textureBytes)}`,
  ];
  if (isNew(byId('counts'), counts)) {
    const spans = counts.map((text) => el('span', {}, text));
    spans[3].title = 'Pipelines that were created while drawing, each a stall that warming up would have spared';
    spans[3].classList.toggle('late', state.latePipelines > 0);
    fill(byId('counts'), spans);
  }
  const r = state.lastReload;
  setText(byId('reload'), r ? `Last reload ${time(r.total)}: settle ${time(r.settle)}, build ${time(r.build)}, create ${time(r.create)}, apply ${time(r.apply)}` : '');
  byId('reload').title = r ? [
    counted(r.materials, 'material'), `${counted(r.compiles, 'compile')} in ${time(r.compile)}`,
    `${counted(r.links, 'link')} in ${time(r.link)}`, counted(r.pipelines, 'new pipeline'),
  ].join(', ') : '';
}
