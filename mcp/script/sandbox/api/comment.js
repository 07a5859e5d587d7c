'use strict';

const { send } = require('./transaction');
const { Entity, finish } = require('./entity');
const { User, wrapUser } = require('./user');

class IssueComment extends Entity {
  #issue;
  #view;

  // A comment that waits to be sent has a view without an id or an author.
  constructor(issue, view) {
    super();
    this.#issue = issue;
    this.#view = view;
  }

  get issue() { return this.#issue; }
  get text() { return this.#view.text; }
  get author() { return this.#view.createdBy === undefined ? User.current : wrapUser(this.#view.createdBy); }
  get created() { return this.#view.created; }
  get updated() { return this.#view.updated; }
  get isNew() { return this.#view.id === undefined; }
  get deleted() { return false; }

  get id() {
    if (this.isNew) send(({ done }) => done === this.#view.sent);
    if (this.isNew) throw new Error('The new comment has no id, because sending it failed.');
    return String(this.#view.id);
  }

  get url() { return `${this.#issue.url}#comment-${this.id}`; }
  toJSON() { return { author: this.author, created: this.created, text: this.text }; }
  toString() { return this.text; }
}
finish(IssueComment, {
  delete: "Use require('backlog').update_issue_comment.",
  'attachments addAttachment': 'Files belong to the issue: use issue.attachments.',
  'permittedGroup permittedGroups permittedUsers isPinned reactions': 'Every member of the project sees every comment.',
});

exports.IssueComment = IssueComment;
