// The global console, and clear errors for globals that a browser or Node.js would have.
'use strict';

const native = require('native');
const { notSupported } = require('./host');

function show(value) {
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  try {
    return require('./transaction').withoutSending(() => JSON.stringify(value));
  } catch {
    return String(value);
  }
}

const printer = (prefix) => (...values) => native.print(prefix + values.map(show).join(' '));

globalThis.console = {
  log: printer(''), info: printer(''), debug: printer(''), trace: printer(''),
  warn: printer('warning: '), error: printer('error: '),
};

const MISSING = {
  setTimeout: 'Use ctx.invokeAsync for later work.',
  setInterval: 'Use ctx.invokeAsync for later work.',
  fetch: "Scripts have no network. Use require('backlog') to reach Backlog.",
};
for (const [name, alternative] of Object.entries(MISSING)) {
  globalThis[name] = () => { throw notSupported(name, alternative); };
}
