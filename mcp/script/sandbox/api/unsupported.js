// YouTrack's modules that have no counterpart. Requiring one works, so that the rest of a package does.
'use strict';

const host = require('./host');

const ALTERNATIVES = new Map([
  ['notifications', "Pass notify to require('backlog').add_issue_comment."],
  ['cache', 'Use a Map.'],
  ['strings', "Use JavaScript's own string functions."],
  ['license', 'There is no licence to check; remove the check.'],
]);

// Returns a value that can be taken apart, and throws once it is called or used.
function stub(path, alternative) {
  const fail = () => { throw host.notSupported(path, alternative); };
  const isMember = (name) => typeof name === 'string' && !['toJSON', 'toString', 'valueOf'].includes(name);
  return new Proxy(function unsupported() {}, {
    get: (target, name) => (isMember(name) ? stub(`${path}.${String(name)}`, alternative) : fail),
    apply: fail,
    construct: fail,
    set: fail,
  });
}

exports.stub = stub;
exports.get = (name) => {
  if (name === 'ai-tools') return {};
  return ALTERNATIVES.has(name) ? stub(name, ALTERNATIVES.get(name)) : undefined;
};
