// What ctx.settings gives for a secret. The value never enters this process: the parent puts it into a request.
'use strict';

const MASK = '<***>';
const keys = new WeakMap();

class Secret {
  toString() { return MASK; }
  toJSON() { return MASK; }
}

exports.MASK = MASK;

exports.standIn = (key) => {
  const secret = Object.freeze(new Secret());
  keys.set(secret, key);
  return secret;
};

// Returns the key of the setting that value stands for, if it is a secret.
exports.keyOf = (value) => keys.get(value);
