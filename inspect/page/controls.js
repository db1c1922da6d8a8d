// A control's row: its label, the widget for its kind, and its reset.

import { picked, toHex } from './color.js';
import { el, fill, icon, isEnabled, isNew, setEnabled, setText, splitPath } from './dom.js';
import { newGesture, numberField, slider, spell } from './fields.js';
import { pickImage, thumbnail } from './picker.js';

function number(control, set) {
  const change = (value, gesture) => {
    show(value);
    set(value, gesture);
  };
  const bar = slider(control, control.label, change);
  const field = numberField(control, control.label, '', change);
  function show(value) {
    bar.show(value);
    field.show(value);
  }
  return { element: el('div.number', {}, bar.element, field.element), show: (next) => show(next.value) };
}

function checkbox(label, focusKey, onChange) {
  const element = el('input.switch', { type: 'checkbox', 'aria-label': label, 'data-focus': focusKey, onchange: () => onChange(element.checked) });
  return { element, show(value) { element.checked = value; } };
}

function toggle(control, set) {
  const box = checkbox(control.label, control.name, set);
  return { element: el('div', {}, box.element), show: (next) => box.show(next.value) };
}

function vector(control, set, letters = 'xyzw') {
  let values = control.value;
  const fields = values.map((value, i) => {
    const letter = control.perRow ? '' : letters[i];
    const label = `${control.label} ${letter || i}`;
    const change = (part, gesture) => {
      values = values.with(i, part);
      set(values, gesture);
    };
    return typeof value === 'boolean' ? checkbox(label, `${control.name} ${i}`, change) : numberField(control, label, letter, change);
  });
  const element = el('div.vector', {}, fields.map((field) => field.element));
  element.style.setProperty('--columns', control.perRow ?? values.length);
  return {
    element,
    show(next) {
      values = next.value;
      fields.forEach((field, i) => field.show(values[i]));
    },
  };
}

function color(control, set) {
  let shown = control.value;
  // before is the colour as the picker opened. Its strength and alpha stay while the hue is dragged.
  let before = null;
  let gesture;
  const close = () => { before = null; };
  const swatch = el('input', {
    type: 'color', 'aria-label': control.label, 'data-focus': control.name, onchange: close, onblur: close,
    oninput: () => {
      if (!before) [before, gesture] = [shown, newGesture()];
      set(picked(swatch.value, before), gesture);
    },
  });
  const channels = vector(control, set, 'rgba');
  return {
    element: el('div.color', {}, swatch, channels.element),
    show(next) {
      shown = next.value;
      if (!before) swatch.value = toHex(shown);
      swatch.title = swatch.value;
      channels.show(next);
    },
  };
}

function image(control, set) {
  const element = el('button.image', {
    'data-focus': control.name,
    onclick: async () => {
      const path = await pickImage(control.label);
      if (path) set(path);
    },
  });
  return {
    element,
    show({ value, thumbnail: address, detail }) {
      if (!isNew(element, [value, address])) return;
      const path = value ?? '';
      element.title = path;
      element.setAttribute('aria-label', `${control.label}: ${path}`);
      fill(element, thumbnail(path, address), el('span', {}, splitPath(path)[1]), detail !== '1 × 1' && el('small', {}, detail));
    },
  };
}

function text() {
  const element = el('div.hint');
  return { element, show: (next) => setText(element, next.value) };
}

const widgets = { number, toggle, vector, color, image, text };

// shapeOf is all of a control that its row is built from. The rest is shown in the row that there is.
export const shapeOf = (c) => [c.name, c.label, c.group, c.kind, c.type, c.min, c.max, c.isConstant, c.source];

const spellAny = (value) => (typeof value === 'number' ? spell(value) : Array.isArray(value) ? value.map(spellAny).join(', ') : String(value));

// newRow returns {element, show(control)}. verbs names the actions that set and reset it.
export function newRow(control, act, verbs = ['set', 'reset']) {
  let shown = control;
  const set = (value, gesture) => act({ do: verbs[0], name: control.name, value, gesture });
  const widget = widgets[control.kind](control, set);
  const reset = el('button.icon.reset', {
    title: 'Reset', 'aria-label': `Reset ${control.label}`, 'data-focus': `${control.name} reset`,
    onclick: () => {
      if (!isEnabled(reset)) return;
      if (shown.isGiven) act({ do: verbs[1], name: control.name });
      else set(shown.default);
    },
  }, icon('reset'));
  const label = el('span.label', {}, control.label);
  const note = el('small.note');
  const element = el('div.row', { 'data-name': control.name }, label, widget.element, reset, note);
  return {
    element,
    show(next) {
      shown = next;
      widget.show(next);
      const canReset = next.isGiven || (next.isPartOfGiven && next.default != null && spellAny(next.value) !== spellAny(next.default));
      setEnabled(reset, Boolean(canReset));
      reset.tabIndex = canReset ? 0 : -1;
      element.classList.toggle('given', next.isGiven);
      element.classList.toggle('unsaved', Boolean(next.isUnsaved));
      element.classList.toggle('unused', !next.isUsed);
      label.title = [`${next.type} ${next.name}`, next.default != null && `Default: ${spellAny(next.default)}`, next.source,
        !next.isUsed && 'No pass uses it at present.'].filter(Boolean).join('\n');
      note.hidden = next.overridden === undefined;
      setText(note, note.hidden ? '' : `The game sets this to ${spellAny(next.overridden)}, over the file’s value.`);
    },
  };
}
