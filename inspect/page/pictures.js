import { getBlob } from './api.js';
import { byId, pause } from './dom.js';

const thumbnailSize = 80;
// The game draws each of these pixels many times a second.
const mostPixels = 400_000;
const longestSide = 1024;
const keptThumbnails = 400;
const shortestFrame = 66;

// Pictures asks the game for one picture at a time, since each costs it a draw: the
// selected material's over and over, and between those the thumbnails that are in view.
export class Pictures {
  #isLive = false;
  #watched;
  #inView = [];
  // #thumbnails holds {url, isFresh} by id, the newest last.
  #thumbnails = new Map();

  constructor() {
    this.#run();
  }

  setLive(isLive) {
    this.#isLive = isLive;
    if (isLive) document.body.classList.add('pictured');
  }

  watch(id) {
    this.#watched = id;
    if (id === undefined) byId('preview').classList.add('empty');
  }

  outdate(id) {
    if (this.#thumbnails.has(id)) this.#thumbnails.get(id).isFresh = false;
  }

  outdateAll() {
    for (const id of this.#thumbnails.keys()) this.outdate(id);
  }

  // showIn takes the list's visible rows, as {id, image}.
  showIn(rows) {
    this.#inView = rows;
    for (const { id, image } of rows) {
      const url = this.#thumbnails.get(id)?.url;
      image.hidden = !url;
      if (url && image.src !== url) image.src = url;
    }
  }

  async #run() {
    for (;;) {
      const started = performance.now();
      if (this.#isLive && !document.hidden) {
        await this.#drawWatched();
        const until = performance.now() + shortestFrame;
        while (!document.body.classList.contains('busy') && performance.now() < until && await this.#drawThumbnail());
      }
      await pause(shortestFrame - (performance.now() - started));
    }
  }

  async #fetch(id, width, height) {
    try {
      return URL.createObjectURL(await getBlob(`api/materials/${id}/picture?width=${Math.round(width)}&height=${Math.round(height)}`));
    } catch {
      return null; // the game has none of this material, or has gone
    }
  }

  async #drawWatched() {
    const id = this.#watched;
    if (id === undefined) return;
    const preview = byId('preview');
    const { clientWidth: width, clientHeight: height } = preview;
    const scale = Math.min(devicePixelRatio, Math.sqrt(mostPixels / (width * height)), longestSide / Math.max(width, height));
    const url = await this.#fetch(id, width * scale, height * scale);
    if (!url) {
      if (this.#isLive && !document.body.classList.contains('away')) preview.classList.add('empty');
      return;
    }
    const image = byId('picture');
    const old = image.src;
    image.src = url;
    await image.decode().catch(() => {}); // a damaged picture is replaced by the next
    URL.revokeObjectURL(old);
    preview.classList.remove('empty');
  }

  // #drawThumbnail reports whether one was wanted.
  async #drawThumbnail() {
    const row = this.#inView.find(({ id }) => !this.#thumbnails.get(id)?.isFresh);
    if (!row) return false;
    // It is fresh from now, so that an edit made while it is drawn outdates it again.
    const thumbnail = { url: this.#thumbnails.get(row.id)?.url, isFresh: true };
    this.#thumbnails.delete(row.id);
    this.#thumbnails.set(row.id, thumbnail);
    const old = thumbnail.url;
    thumbnail.url = await this.#fetch(row.id, thumbnailSize, thumbnailSize);
    this.showIn(this.#inView);
    URL.revokeObjectURL(old);
    if (this.#thumbnails.size > keptThumbnails) {
      const [oldest, { url }] = this.#thumbnails.entries().next().value;
      this.#thumbnails.delete(oldest);
      URL.revokeObjectURL(url);
    }
    return true;
  }
}
