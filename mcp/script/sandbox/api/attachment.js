// A file that is attached to an issue or a wiki page.
'use strict';

const { Entity, SEEN_BY_ALL, finish, ignoreRules, interning } = require('./entity');
const { wrapUser } = require('./user');

class Attachment extends Entity {
  #owner;
  #view;

  // owner has either issue or article.
  constructor(owner, view) {
    super();
    this.#owner = owner;
    this.#view = view;
  }

  get name() { return this.#view.name; }
  get size() { return this.#view.size; }
  get extension() { return /\.([^.]+)$/.exec(this.name)?.[1] ?? ''; }
  get author() { return wrapUser(this.#view.createdBy); }
  get created() { return this.#view.created; }
  // Backlog never changes an attachment.
  get updated() { return this.created; }
  get isRemoved() { return false; }
  get issue() { return this.#owner.issue ?? null; }
  get article() { return this.#owner.article ?? null; }
  toJSON() { return { name: this.name, size: this.size }; }
  toString() { return this.name; }
}
finish(Attachment, {
  'content base64Content mimeType charset metaData': "Read the file with require('backlog').get_attachment.",
  fileUrl: "Use the url of the file's issue or article.",
  delete: "Remove the file on Backlog's own page.",
  'permittedGroup permittedGroups permittedUsers': SEEN_BY_ALL,
});
ignoreRules(Attachment);

// Returns a function that gives one entity for each of an owner's files.
function attachmentsOf(owner) {
  const intern = interning((view) => new Attachment(owner, view));
  return (view) => intern(view.id, view);
}

module.exports = { Attachment, attachmentsOf };
