import { byId, el, fill, matcher, splitPath } from './dom.js';

const rowHeight = 46;
const spareRows = 3;

// MaterialList has elements only for the rows in view, so it is as quick with thousands as with ten.
export class MaterialList {
  #all = [];
  #matching = [];
  #selected = null;
  #unsaved = new Set();
  #broken = new Set();
  #elements = new Map();
  #pictures;
  #onSelect;

  constructor(pictures, onSelect) {
    this.#pictures = pictures;
    this.#onSelect = onSelect;
    byId('list').addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(byId('list'));
    byId('list').addEventListener('keydown', (event) => this.#onKey(event));
    byId('search').addEventListener('keydown', (event) => this.#onKey(event));
    byId('search').addEventListener('input', () => {
      byId('list').scrollTop = 0;
      this.#filter();
    });
  }

  // setRows keeps the selection on a material of some name, which another run of the game gives another id.
  setRows(listed, name) {
    // A game that streams changes the list all the time, and rows that stay must keep their elements to be clicked.
    const drawn = new Map([...this.#elements.keys()].map((row) => [row.id, row]));
    const rows = listed.map((row) => (drawn.has(row.id) && JSON.stringify(drawn.get(row.id)) === JSON.stringify(row) ? drawn.get(row.id) : row));
    this.#all = rows.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
    this.#filter();
    const named = rows.filter((row) => row.name === name);
    const same = rows.find((row) => row.id === this.#selected?.id && row.name.startsWith(name));
    this.#select(same ?? named[0] ?? rows[0] ?? null, !same);
  }

  setMarks(unsaved, broken) {
    this.#unsaved = new Set(unsaved);
    this.#broken = new Set(broken);
    this.#draw();
  }

  #filter() {
    const matches = matcher(byId('search').value);
    this.#matching = this.#all.filter((row) => matches(row.name));
    byId('no-match').hidden = this.#matching.length > 0 || this.#all.length === 0;
    byId('rows').style.height = `${this.#matching.length * rowHeight}px`;
    this.#draw();
  }

  #select(row, reveals = true) {
    this.#selected = row;
    const list = byId('list');
    const top = this.#matching.indexOf(row) * rowHeight;
    if (reveals && top >= 0) list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + rowHeight - list.clientHeight);
    list.setAttribute('aria-activedescendant', row ? `material-${row.id}` : '');
    this.#draw();
    this.#onSelect(row);
  }

  #onKey(event) {
    const at = this.#matching.indexOf(this.#selected);
    const page = Math.floor(byId('list').clientHeight / rowHeight);
    const ends = event.target === byId('list') ? { Home: 0, End: Infinity } : { Enter: at };
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page, ...ends }[event.key];
    if (to === undefined || this.#matching.length === 0) return;
    event.preventDefault();
    this.#select(this.#matching[Math.max(Math.min(to, this.#matching.length - 1), 0)]);
  }

  #draw() {
    const list = byId('list');
    const first = Math.max(Math.floor(list.scrollTop / rowHeight) - spareRows, 0);
    const rows = this.#matching.slice(first, first + Math.ceil(list.clientHeight / rowHeight) + 2 * spareRows);
    this.#elements = new Map(rows.map((row) => [row, this.#elements.get(row) ?? this.#newElement(row)]));
    const elements = [...this.#elements.values()];
    rows.forEach((row, i) => {
      const element = elements[i];
      element.style.top = `${(first + i) * rowHeight}px`;
      element.setAttribute('aria-posinset', first + i + 1);
      element.setAttribute('aria-setsize', this.#matching.length);
      element.setAttribute('aria-selected', String(row === this.#selected));
      element.classList.toggle('unsaved', this.#unsaved.has(row.document ?? row.name));
      element.classList.toggle('broken', this.#broken.has(row.id));
    });
    const present = byId('rows').children;
    if (present.length !== elements.length || elements.some((element, i) => present[i] !== element)) fill(byId('rows'), elements);
    this.#pictures.showIn(rows.map((row, i) => ({ id: row.id, image: elements[i].querySelector('img') })));
  }

  #newElement(row) {
    const [folder, file] = splitPath(row.name);
    return el('div.material', { id: `material-${row.id}`, role: 'option', title: row.name, onclick: () => this.#select(row) },
      el('img', { alt: '', hidden: true }),
      el('span.names', {}, el('span', {}, file.replace(/\.toml$/i, '')), el('small', {}, row.isLoading ? 'not loaded' : folder)),
      el('i.mark'));
  }
}
