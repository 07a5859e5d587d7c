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

// The engine has no locales, and would ignore one or take it for a radix.
for (const [type, methods, alternative] of [
  [Date, ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'], "Use format(time, 'yyyy/MM/dd HH:mm') of the date-time module."],
  [Number, ['toLocaleString'], "Use toFixed, and replace(/\\B(?=(\\d{3})+\\b)/g, ',') for separators."],
  [BigInt, ['toLocaleString'], 'Use String(value).'],
  [Array, ['toLocaleString'], 'Use map and join.'],
]) {
  for (const name of methods) {
    const plain = type.prototype[name];
    type.prototype[name] = function withoutLocale(locale, options) {
      if (locale !== undefined || options !== undefined) throw notSupported(`${name} with a locale or options`, alternative);
      return plain.call(this);
    };
  }
}

const MISSING = {
  setTimeout: 'Use ctx.invokeAsync for later work.',
  setInterval: 'Use ctx.invokeAsync for later work.',
  fetch: "Scripts have no network. Use require('backlog') to reach Backlog.",
};
for (const [name, alternative] of Object.entries(MISSING)) {
  globalThis[name] = () => { throw notSupported(name, alternative); };
}
