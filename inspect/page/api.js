// Every address is relative, and so starts with the secret in the page's own.

// Refusal is an answer that says no. Any other error means that the game did not answer.
export class Refusal extends Error {
  constructor(message, response) {
    super(message);
    this.status = response.status;
    this.challenge = response.headers.get('Sinter-Challenge');
  }
}

async function call(address, options) {
  const response = await fetch(address, options);
  if (response.ok) return response;
  const isJSON = response.headers.get('Content-Type') === 'application/json';
  throw new Refusal(isJSON ? (await response.json()).error : await response.text(), response);
}

export const get = async (address, signal) => (await call(address, { signal })).json();

export const getBlob = async (address) => (await call(address)).blob();

export async function post(address, body) {
  const response = await call(address, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });
  return response.json();
}

// resume moves the page to a later run of the game, and reports whether that let it in. guard.go explains it.
export async function resume(key, challenge) {
  if (!key || !challenge || !crypto.subtle) return false;
  const bytes = (text) => new TextEncoder().encode(text);
  const signer = await crypto.subtle.importKey('raw', bytes(key), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const signature = new Uint8Array(await crypto.subtle.sign('HMAC', signer, bytes(challenge)));
  const secret = Array.from(signature, (byte) => byte.toString(16).padStart(2, '0')).join('');
  try {
    await get(`../${secret}/api/hello`);
  } catch {
    return false;
  }
  history.replaceState(null, '', `../${secret}/${location.hash}`);
  return true;
}
