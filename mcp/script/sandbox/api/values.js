// The values that a field can be chosen from: statuses, types, versions, options and so on.
'use strict';

const host = require('./host');
const { cached } = require('./transaction');
const { Entity, NOTHING_LIKE_IT, SEEN_BY_ALL, finish, interning, needText, exactName } = require('./entity');

const RESOLVED_STATUSES = [3, 4];
const FREE_TEXT = 'other:';
const ARGUMENT = Symbol('argument');

class FieldValue extends Entity {
  #kind;
  #view;

  constructor(kind, view) {
    super();
    this.#kind = kind;
    this.#view = view;
  }

  // A rule's requirements name these, and have to load.
  static fieldType = 'Field.fieldType';
  static dateType = 'date';
  static dateTimeType = 'dateTime';
  static floatType = 'float';
  static integerType = 'int';
  static periodType = 'period';
  static stringType = 'string';
  static textType = 'text';

  get name() { return this.#view.name; }
  get presentation() { return this.#view.name; }
  get description() { return this.#view.description ?? null; }
  get isResolved() { return this.#kind === 'status' && RESOLVED_STATUSES.includes(this.#view.id); }
  get isArchived() { return this.#view.archived ?? false; }
  get startDate() { return this.#view.startDate ?? null; }
  get releaseDate() { return this.#view.releaseDate ?? null; }
  toJSON() { return this.name; }
  toString() { return this.name; }

  // How a built-in tool takes this value. The free text beside a field's options has no id.
  get [ARGUMENT]() {
    const isFreeText = this.#kind === 'option' && this.#view.id === 0;
    return isFreeText ? `${FREE_TEXT} ${this.name}` : exactName(this.name, this.#view.id);
  }
}
finish(FieldValue, {
  'isReleased released assembleDate': 'Backlog has isArchived and releaseDate.',
  ordinal: 'Use the order of project.findFieldByName(name).values.',
  'colorIndex backgroundColor foregroundColor owner': NOTHING_LIKE_IT,
  'shareGroup updateShareGroup canBeUsedForIssue canBeUsedForArticle permittedTagUsers permittedTagUserGroups': SEEN_BY_ALL,
  'permittedReadUsers permittedReadUserGroups permittedUpdateUsers permittedUpdateUserGroups': SEEN_BY_ALL,
});

const intern = interning((kind, view) => new FieldValue(kind, view));

// One list of values in one project. id is that of the custom field, for kind 'option'.
class Choices {
  constructor(kind, projectId, id) {
    this.query = { kind, projectId, id };
    this.views = cached(() => host.query('values', this.query));
    this.all = cached(() => this.views().map((view) => this.wrap(view)));
  }

  wrap(view) {
    const { kind, id } = this.query;
    return view ? intern(JSON.stringify([kind, id, view]), kind, view) : null;
  }

  // Takes a value or its name. A value of another project goes by its name.
  accept(value) {
    if (value instanceof FieldValue && (this.all().includes(value) || value[ARGUMENT].startsWith(FREE_TEXT))) return value;
    const name = needText(value?.name ?? value, "A field's value or its name");
    if (this.query.kind === 'option' && name.startsWith(FREE_TEXT)) {
      return this.wrap({ id: 0, name: name.slice(FREE_TEXT.length).trim() });
    }
    return this.wrap(host.query('value', { ...this.query, name }));
  }

  find(value) {
    try {
      return this.accept(value);
    } catch (error) {
      if (error.code === 'unknown_name') return null;
      throw error;
    }
  }
}

const internChoices = interning((kind, projectId, id) => new Choices(kind, projectId, id));

module.exports = {
  FieldValue,
  choicesOf: (kind, projectId, id = 0) => internChoices(`${kind} ${projectId} ${id}`, kind, projectId, id),
  argumentOf: (value) => value[ARGUMENT],
};
