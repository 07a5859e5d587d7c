// require('backlog'): each built-in tool as a function.
'use strict';

const host = require('./host');

function call(tool, writes, args) {
  if (typeof args !== 'object' || args === null || Array.isArray(args)) {
    throw new TypeError(`backlog.${tool} takes one object of arguments, as the tool does.`);
  }
  const request = { tool, arguments: args };
  return writes ? require('./transaction').writeNow(() => host.query('write', request)) : host.query('read', request);
}

const tools = {};
for (const [tool, writes] of Object.entries(host.task.builtin)) {
  tools[tool] = (args = {}) => call(tool, writes, args);
}

module.exports = new Proxy(tools, {
  get(target, name) {
    if (name in target || typeof name !== 'string' || !/^[a-z]+(_|[A-Z])/.test(name) || name === 'toJSON') return target[name];
    return () => { throw new Error(`There is no built-in tool ${name}. The tools are: ${Object.keys(tools).join(', ')}.`); };
  },
});
