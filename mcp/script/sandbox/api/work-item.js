// What issue.addWorkItem returns. Backlog keeps only the total of hours, and a comment.
'use strict';

const { Entity, NOTHING_LIKE_IT, finish } = require('./entity');
const { User } = require('./user');

// More than this is a duration in another unit.
const MAX_MINUTES = 999 * 60;

class IssueWorkItem extends Entity {
  #description;
  #date;
  #duration;
  #created = Date.now();

  constructor(description, date, duration) {
    super();
    if (!(Number.isFinite(duration) && duration >= 1 && duration <= MAX_MINUTES)) {
      throw new TypeError(`A work item needs a duration of 1 to ${MAX_MINUTES} minutes, and it was ${duration}.`);
    }
    this.#description = description ?? null;
    this.#date = date ?? this.#created;
    this.#duration = duration;
  }

  get description() { return this.#description; }
  get date() { return this.#date; }
  get duration() { return this.#duration; }
  get author() { return User.current; }
  get creator() { return User.current; }
  get created() { return this.#created; }
  get updated() { return this.#created; }
  get isNew() { return true; }
  toJSON() { return { description: this.description, date: this.date, author: this.author, duration: this.duration }; }
}
finish(IssueWorkItem, {
  delete: "Set issue.fields['Spent time'].",
  'type attributes isUsingMarkdown': NOTHING_LIKE_IT,
});

exports.IssueWorkItem = IssueWorkItem;
