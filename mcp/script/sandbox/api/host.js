// The task, and the line to the parent process, which does all I/O.
'use strict';

const native = require('native');

// Taken before any script runs, so that a script's own JSON cannot garble the line.
const { parse, stringify } = JSON;

// The parent's number for each error that came from it, for the activity log.
exports.causes = new WeakMap();

exports.task = parse(native.task());

exports.ask = (method, params = {}) => {
  const reply = parse(native.ask(method, stringify(params)));
  if (!reply.error) return reply.result;
  /** @type {Error & { code?: string }} */
  const error = new Error(reply.error.message);
  if (reply.error.kind) error.code = reply.error.kind;
  exports.causes.set(error, reply.error.number);
  throw error;
};

let executing = false;
exports.begin = () => { executing = true; };

// A module is also loaded just to list its tool, with no space and no user.
exports.query = (method, params) => {
  if (!executing) throw new Error('Backlog and the network cannot be used while a module loads. Move this into execute.');
  return exports.ask(method, params);
};

exports.notSupported = (what, alternative) => new Error(`${what} is not supported. ${alternative}`);

// Makes members throw when they are used, unless the target has its own by that name.
// alternatives maps names, separated by spaces, to what to use instead.
exports.refuse = (target, owner, alternatives) => {
  for (const [names, alternative] of Object.entries(alternatives)) {
    for (const name of names.split(' ')) {
      const fail = () => { throw exports.notSupported(owner + name, alternative); };
      if (!Object.hasOwn(target, name)) Object.defineProperty(target, name, { get: fail, set: fail, configurable: true });
    }
  }
};

exports.once = (make) => {
  let made;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
};

// Steps for the end of a successful run, set by the modules that a script has used:
// check may still refuse, send writes to Backlog, properties returns what to save.
/** @type {Record<string, Function>} */
const atEnd = {};
exports.atEnd = atEnd;

exports.zone = exports.once(() => exports.query('zone'));
