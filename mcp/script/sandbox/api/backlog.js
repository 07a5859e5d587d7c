// require('backlog'): each built-in tool as a function.
'use strict';

const host = require('./host');

const DATE_ARGUMENT = /_date$|^(created|updated|since|until)$/;
// The lists of a read that shape its result. Any other is a filter.
const SHAPING = ['fields', 'group_by'];

// Scripts hold a date as a Date or a time, and a list also as a Set.
function forTool(key, value) {
  if (value instanceof Set) return [...value];
  const isDate = this[key] instanceof Date || (typeof value === 'number' && DATE_ARGUMENT.test(key) && require('./days').isTime(value));
  return isDate ? require('./days').dayOf(Number(this[key])) : value;
}

// To a tool, an empty list is no filter at all. To a script that computed it, it is "none of them".
function checkFilters(tool, args) {
  for (const [name, value] of Object.entries(args)) {
    if (Array.isArray(value) && !SHAPING.includes(name) && value.every((item) => item === null || item === '')) {
      throw new TypeError(`backlog.${tool}: ${name} is an empty list, which would match everything. Skip the call, or leave ${name} out.`);
    }
  }
}

function call(tool, writes, args) {
  if (typeof args !== 'object' || args === null || Array.isArray(args)) {
    throw new TypeError(`backlog.${tool} takes one object of arguments, as the tool does.`);
  }
  const request = { tool, arguments: JSON.parse(JSON.stringify(args, forTool)) };
  if (!writes) checkFilters(tool, request.arguments);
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
