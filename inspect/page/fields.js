// The widgets for numbers. Each is {element, show(value)}, and calls back with a value and a gesture.

import { el, toast } from './dom.js';

// newGesture names a drag, or a run of key presses, which is one step to undo.
export const newGesture = () => Math.random().toString(36).slice(2);

export const spell = (number) => (number === null ? 'NaN' : String(Number.isInteger(number) ? number : Number(number.toPrecision(Math.abs(number) < 1 ? 3 : 5))));

// A sum of steps would otherwise be saved as 0.30000000000000004.
const tidy = (number) => Number(number.toPrecision(7));

const limited = (number, { min = -Infinity, max = Infinity }) => Math.min(Math.max(number, min), max);

// stepOf returns a round step that crosses a span in at least a hundred.
const stepOf = (span, control) => (control.isWhole ? 1 : 10 ** Math.floor(Math.log10((span || 1) / 100)));

// numberField takes typing, the arrow keys, and dragging of its letter.
export function numberField(control, label, letter, onChange) {
  let value = 0;
  let gesture;
  const step = () => stepOf(Math.min(control.max - control.min || Infinity, Math.max(10 * Math.abs(value), 1)), control);
  const change = (number, asPartOf) => {
    value = limited(control.isWhole ? Math.round(number) : number, control);
    delete input.dataset.typed;
    input.value = spell(value);
    onChange(value, asPartOf);
  };
  const abandon = () => {
    delete input.dataset.typed;
    input.value = spell(value);
  };
  const commit = () => {
    if (!input.dataset.typed) return;
    const number = Number(input.value.replace(',', '.'));
    if (input.value.trim() !== '' && Number.isFinite(number)) {
      change(number);
      return;
    }
    toast(`${label}: “${input.value}” is not a number.`);
    abandon();
  };
  const input = el('input', {
    type: 'text', inputmode: 'decimal', autocomplete: 'off', 'aria-label': label, 'data-focus': `${control.name} ${label}`,
    oninput: () => { input.dataset.typed = 'yes'; },
    onchange: commit,
    onblur: commit,
    onfocus: () => {
      gesture = newGesture();
      input.select();
    },
    onkeydown: (event) => {
      const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === 'Escape') abandon();
      if (event.key === 'Enter') commit();
      if (!direction || event.altKey) return;
      event.preventDefault();
      commit();
      change(tidy(value + direction * step() * (event.shiftKey ? 10 : 1)), gesture);
    },
  });
  const grip = letter && el('span.letter', {
    'aria-hidden': 'true',
    onpointerdown: (down) => {
      const drag = { from: value, step: step(), gesture: newGesture() };
      grip.setPointerCapture(down.pointerId);
      grip.onpointermove = (move) => change(tidy(drag.from + Math.round((move.clientX - down.clientX) / 2) * drag.step), drag.gesture);
    },
    onlostpointercapture: () => { grip.onpointermove = null; },
  }, letter);
  return {
    element: el('span.field', {}, grip, input),
    show(next) {
      value = next;
      if (!input.dataset.typed && input.value !== spell(value)) input.value = spell(value);
    },
  };
}

// reach returns a round number that is well beyond some others.
function reach(...numbers) {
  const wanted = 2 * Math.max(...numbers.map(Math.abs), 0.5);
  const power = 10 ** Math.floor(Math.log10(wanted));
  return power * [1, 2, 5, 10].find((multiple) => multiple * power >= wanted);
}

// slider spans a control's range. An end that the shader leaves open, or so far out that
// all useful values would share a pixel, is put beyond the value, and typing moves it.
export function slider(control, label, onChange) {
  let gesture = newGesture();
  let isHeld = false;
  const paint = () => input.style.setProperty('--filled', `${(100 * (input.value - input.min)) / (input.max - input.min)}%`);
  const input = el('input', {
    type: 'range', 'aria-label': label, 'data-focus': `${control.name} slider`,
    onpointerdown: () => {
      gesture = newGesture();
      isHeld = true;
      for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => { isHeld = false; }, { once: true });
    },
    onblur: () => { gesture = newGesture(); },
    oninput: () => {
      paint();
      onChange(limited(tidy(Number(input.value)), control), gesture);
    },
  });
  return {
    element: input,
    show(value) {
      if (isHeld) return;
      if (input.max === '' || value < Number(input.min) || value > Number(input.max)) {
        const isRemote = control.default > 0 && control.max >= 50 * control.default;
        const far = isRemote ? reach(value, 4 * control.default) : reach(value, control.default ?? 0, control.min ?? 0, control.max ?? 0);
        input.min = control.min ?? (Math.min(value, control.default, control.max ?? 0) < 0 ? -far : 0);
        input.max = isRemote ? Math.min(far, control.max) : control.max ?? far;
        input.step = stepOf(input.max - input.min, control);
        input.min = tidy(Math.floor(tidy(input.min / input.step)) * input.step); // steps count from it, and should be round
      }
      input.value = value;
      paint();
    },
  };
}
