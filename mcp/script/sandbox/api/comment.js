// A comment on an issue.
'use strict';

const { send } = require('./transaction');
const { Entity, NOTHING_LIKE_IT, SEEN_BY_ALL, finish, ignoreRules } = require('./entity');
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
  // Only its author can edit a comment.
  get updatedBy() { return this.author; }
  get isUsingMarkdown() { return this.#issue.isUsingMarkdown; }
  isVisibleTo(user) { return this.#issue.isVisibleTo(user); }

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
  'permittedGroup permittedGroups permittedUsers': SEEN_BY_ALL,
  'isPinned reactions': NOTHING_LIKE_IT,
});
ignoreRules(IssueComment);

exports.IssueComment = IssueComment;
