// @jetbrains/youtrack-scripting-api/http. This describes each request; the parent checks and sends it.
'use strict';

const host = require('./host');
const later = require('./later');
const { MASK, keyOf } = require('./secret');
const transaction = require('./transaction');

const REQUEST_TYPES = Object.freeze({
  GET: 'GET', HEAD: 'HEAD', POST: 'POST', PUT: 'PUT', PATCH: 'PATCH', DELETE: 'DELETE', CONNECT: 'CONNECT', OPTIONS: 'OPTIONS',
});

// A header's value that has text before what may be a secret.
class Credentials {
  constructor(prefix, value, isLogin) {
    this.prefix = prefix;
    this.value = value;
    this.isLogin = isLogin;
  }
}

function warnOfMask(text) {
  if (!text.includes(MASK)) return;
  console.warn(`A secret was joined to text or put in a payload, so ${MASK} is sent in its place. `
    + 'Pass it whole: as the address, a query value, a header, or to bearerAuth or basicAuth.');
}

// Returns text or a secret as the parent takes it.
function valueOf(value, what) {
  if (value instanceof Credentials) {
    const inner = valueOf(value.value, what);
    return { text: value.prefix + inner.text, secret: inner.secret, login: value.isLogin };
  }
  if (keyOf(value) !== undefined) return { text: '', secret: keyOf(value) };
  if (value == null) throw new TypeError(`${what} is ${value}. If it comes from a setting, that is not set.`);
  const text = value instanceof Date ? value.toISOString() : String(value);
  if (text === '[object Object]') {
    throw new TypeError(`${what} is an object, and only text can go there. A payload is the argument after the query.`);
  }
  warnOfMask(text);
  return { text };
}

const isPair = (item) => typeof item?.name === 'string' && 'value' in item && Object.keys(item).length === 2;

// Takes an object, whose values may be lists, or a list of { name, value }. An empty value is left out.
function fieldsOf(query) {
  if (!query) return [];
  if (typeof query !== 'object' || keyOf(query) !== undefined || (Array.isArray(query) && !query.every(isPair))) {
    throw new TypeError('The query must be an object, or a list of { name, value }. A payload is the argument after it.');
  }
  const entries = Array.isArray(query) ? query.map(({ name, value }) => [name, value]) : Object.entries(query);
  const fields = [];
  for (const [name, values] of entries) {
    for (const value of [values].flat()) {
      if (value != null) fields.push({ name, value: valueOf(value, name) });
    }
  }
  return fields;
}

function partOf({ name, fileName, contentType, content }) {
  if (typeof content !== 'string') throw host.notSupported('A part whose content is not a string', 'Send text.');
  return { name: String(name), fileName, contentType, content };
}

const declaresForm = ({ name, value }) => /^content-type$/i.test(name) && /x-www-form-urlencoded/i.test(value.text);

function bodyOf(payload, headers) {
  if (typeof payload === 'object' && headers.some(declaresForm)) return { form: fieldsOf(payload) };
  if (payload.type === 'multipart/form-data' && Array.isArray(payload.parts)) return { parts: payload.parts.map(partOf) };
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  warnOfMask(body);
  return { body };
}

function requestOf(connection, timeout, { type, uri, query, payload }) {
  if (!connection.url && !uri) throw new TypeError('The address is empty. If it comes from a setting, that is not set.');
  const method = String(type).toUpperCase();
  const request = {
    method,
    timeout,
    address: [valueOf(connection.url ?? '', 'The URL'), valueOf(uri ?? '', 'The URI')],
    headers: connection.headers.map(({ name, value }) => ({ name: String(name), value: valueOf(value, `The header ${name}`) })),
  };
  if (payload != null && payload !== '') return { ...request, query: fieldsOf(query), ...bodyOf(payload, request.headers) };
  const isForm = method === 'POST' || method === 'PUT';
  return { ...request, [isForm ? 'form' : 'query']: fieldsOf(query) };
}

class Response {
  constructor({ code, headers, body, exception }) {
    this.code = code ?? null;
    this.isSuccess = code >= 200 && code < 300;
    this.headers = headers ?? [];
    this.body = exception ? null : body ?? '';
    this.exception = exception ?? null;
  }

  get response() { return this.body; }

  json() {
    if (this.exception) throw new Error(`There is no response to read: ${this.exception}`);
    try {
      return JSON.parse(this.body.replace(/^\uFEFF/, ''));
    } catch {
      throw new SyntaxError(`The response, with status ${this.code}, is not JSON: ${this.body.slice(0, 200)}`);
    }
  }

  toString() { return this.exception ?? `${this.code} ${this.body}`; }
}
host.refuse(Response.prototype, 'response.', { 'responseAsStream bodyAsStream': 'Use response.body, which is text.' });

// Takes a name and a value, or one object that has both.
function headerOf(name, value) {
  return typeof name === 'object' && name !== null ? { name: name.name, value: name.value } : { name, value };
}

class Connection {
  #timeout;

  constructor(url, sslKeyName, timeout) {
    if (sslKeyName) throw host.notSupported('A client certificate', 'Pass null, and use a token in a header.');
    this.url = url;
    this.headers = [];
    this.#timeout = timeout > 0 ? Math.ceil(Math.min(timeout, Number.MAX_SAFE_INTEGER)) : undefined;
  }

  addHeader(name, value) {
    this.headers.push(headerOf(name, value));
    return this;
  }

  setHeader(name, value) {
    const header = headerOf(name, value);
    this.headers = this.headers.filter((other) => other.name.toLowerCase() !== header.name.toLowerCase());
    return this.addHeader(header);
  }

  bearerAuth(token) { return this.setHeader('Authorization', new Credentials('Bearer ', token, false)); }

  basicAuth(login, password) {
    if (keyOf(login) !== undefined) throw host.notSupported('A secret as the login', 'Only the password can be one.');
    return this.setHeader('Authorization', new Credentials(`${login}:`, password, true));
  }

  doSync(type, uri, query, payload) {
    const request = requestOf(this, this.#timeout, { type, uri, query, payload });
    // Another service must not hear of a change that is then refused. A request that we would refuse sends no change.
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      host.query('checkRequest', request);
      transaction.send();
    }
    return new Response(host.query('request', request));
  }

  doAsync(type, uri, query, payload, handler) {
    const request = requestOf(this, this.#timeout, { type, uri, query, payload });
    host.query('checkRequest', request);
    later.request(request, handler);
  }

  getSync(uri, query) { return this.doSync('GET', uri, query); }
  headSync(uri, query) { return this.doSync('HEAD', uri, query); }
  deleteSync(uri, query) { return this.doSync('DELETE', uri, query); }
  optionsSync(uri, query) { return this.doSync('OPTIONS', uri, query); }
  connectSync(uri, query) { return this.doSync('CONNECT', uri, query); }
  postSync(uri, query, payload) { return this.doSync('POST', uri, query, payload); }
  putSync(uri, query, payload) { return this.doSync('PUT', uri, query, payload); }
  patchSync(uri, query, payload) { return this.doSync('PATCH', uri, query, payload); }

  getAsync(uri, query, handler) { this.doAsync('GET', uri, query, null, handler); }
  deleteAsync(uri, query, handler) { this.doAsync('DELETE', uri, query, null, handler); }
  postAsync(uri, query, payload, handler) { this.doAsync('POST', uri, query, payload, handler); }
  putAsync(uri, query, payload, handler) { this.doAsync('PUT', uri, query, payload, handler); }
  patchAsync(uri, query, payload, handler) { this.doAsync('PATCH', uri, query, payload, handler); }
}

module.exports = { Connection, Response, REQUEST_TYPES };
