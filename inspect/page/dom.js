// Elements are only ever made here, from nodes and text, so nothing from a file can become markup.

export const byId = (id) => document.getElementById(id);

// el('button.icon', {title: 'Undo', onclick}, ...children). False and missing values are left out.
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

// setText leaves equal text alone, so that a selection lasts and a screen reader stays quiet.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const shown = new WeakMap();

// isNew reports whether an element has yet to show some data, and notes that it now does.
export function isNew(element, data) {
  const key = JSON.stringify(data);
  const differs = shown.get(element) !== key;
  shown.set(element, key);
  return differs;
}

// setEnabled is for buttons that must keep the keyboard's focus while they cannot be used.
export function setEnabled(button, enabled) {
  button.setAttribute('aria-disabled', String(!enabled));
}

export const isEnabled = (button) => button.getAttribute('aria-disabled') !== 'true';

const icons = {
  undo: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7',
  redo: 'm10.5 3 3 3-3 3m3-3H6a3.5 3.5 0 0 0 0 7h3',
  reset: 'M3 2.5V6h3.5M3.4 6A5 5 0 1 1 3 8.5',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  remove: 'm4 4 8 8m0-8-8 8',
  add: 'M8 3v10M3 8h10',
  fold: 'm4.5 6 3.5 4 3.5-4',
};

export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  const path = document.createElementNS(namespace, 'path');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', icons[name]);
  svg.append(path);
  return svg;
}

// splitPath returns a path's folder, with its slash, and the rest.
export function splitPath(path) {
  const cut = path.lastIndexOf('/') + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

// matcher returns a test for texts that hold every word of a query.
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let toastTimer;

export function toast(text, kind = 'error') {
  const element = byId('toast');
  element.className = kind;
  element.textContent = text;
  element.hidden = !text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { element.hidden = true; }, kind === 'error' ? 9000 : 2000);
}
