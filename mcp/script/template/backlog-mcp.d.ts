// The API of backlog-mcp's custom tools, for editors. Times are epoch milliseconds.

interface AITool {
  /** Clients see it after the package's prefix and an underscore. */
  name: string;
  description?: string;
  /** JSON Schema of ctx.arguments, with type "object". */
  inputSchema?: object;
  /** Listed only for connections that enable output schemas. */
  outputSchema?: object;
  annotations?: {
    title?: string;
    /** True makes every write to Backlog fail, and every HTTP request but GET and HEAD. */
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
    returnDirect?: boolean;
  };
  /** Changes to entities are sent when it returns, and dropped if it throws. */
  execute(ctx: ToolContext): unknown;
  asyncFunctions?: Record<string, (ctx: AsyncContext) => unknown>;
}

type Storable = string | number | boolean | null
  | import('@jetbrains/youtrack-scripting-api/entities').Issue
  | import('@jetbrains/youtrack-scripting-api/entities').Project
  | import('@jetbrains/youtrack-scripting-api/entities').User
  | import('@jetbrains/youtrack-scripting-api/entities').Article;

/** Stands in for a secret setting. Pass it whole to http; joined to text it is only a mask. */
interface Secret {
  toString(): '<***>';
}

interface AsyncContext {
  readonly currentUser: import('@jetbrains/youtrack-scripting-api/entities').User;
  /** What settings.json declares. A secret is a Secret, or undefined while it is not set. */
  readonly settings: Readonly<Record<string, any>>;
  /** What entity-extensions.json declares for AppGlobalStorage. */
  readonly globalStorage: { readonly extensionProperties: Record<string, any> };
  /** Runs one of asyncFunctions after this run has succeeded. A key replaces a waiting call that has the same. */
  invokeAsync(functionName: string, delay?: number, deduplicationKey?: string): void;
  /** In the function that an async request names, its response. */
  readonly response?: import('@jetbrains/youtrack-scripting-api/http').Response;
  /** Keeps a value for the async functions that follow. */
  store(key: string, value: Storable): void;
  load(key: string): any;
}

interface ToolContext extends AsyncContext {
  readonly arguments: any;
}

declare const console: Record<'log' | 'info' | 'debug' | 'trace' | 'warn' | 'error', (...values: unknown[]) => void>;

declare module '@jetbrains/youtrack-scripting-api/entities' {
  import { Period } from '@jetbrains/youtrack-scripting-api/date-time';

  export class Set<T, Given = T> {
    private constructor();
    readonly size: number;
    isEmpty(): boolean;
    isNotEmpty(): boolean;
    first(): T | null;
    last(): T | null;
    get(index: number): T | null;
    has(item: Given): boolean;
    add(item: Given): void;
    delete(item: Given): void;
    clear(): void;
    find(test: (item: T, index: number) => unknown): T | undefined;
    some(test: (item: T, index: number) => unknown): boolean;
    every(test: (item: T, index: number) => unknown): boolean;
    filter(test: (item: T, index: number) => unknown): T[];
    forEach(visit: (item: T, index: number) => void): void;
    map<U>(change: (item: T, index: number) => U): U[];
    slice(start?: number, end?: number): T[];
    values(): IterableIterator<T>;
    entries(): IterableIterator<T>;
    [Symbol.iterator](): IterableIterator<T>;
  }

  /** A status, type, priority, resolution, category, version or option. In a result it is its name. */
  export class Field {
    private constructor();
    readonly name: string;
    readonly presentation: string;
    readonly description: string | null;
    /** True for the statuses Resolved and Closed. */
    readonly isResolved: boolean;
    readonly isArchived: boolean;
    readonly startDate: number | null;
    readonly releaseDate: number | null;
  }
  export { Field as State, Field as EnumField, Field as OwnedField, Field as ProjectVersion };

  type Named = Field | string;
  type FieldName = string | ProjectCustomField;

  export class IssueAttachment {
    private constructor();
    readonly name: string;
    readonly size: number;
    readonly extension: string;
    readonly author: User | null;
    readonly created: number;
    readonly updated: number;
    readonly isRemoved: boolean;
    readonly issue: Issue | null;
    readonly article: Article | null;
  }
  export { IssueAttachment as ArticleAttachment };

  export class IssueWorkItem {
    private constructor();
    readonly description: string | null;
    readonly date: number;
    /** In minutes. */
    readonly duration: number;
    readonly author: User;
    readonly creator: User;
    readonly created: number;
    readonly updated: number;
  }

  /** These compare with the issue as it was before the script's changes. */
  interface FieldQueries {
    is(field: FieldName, value: unknown): boolean;
    was(field: FieldName, value: unknown): boolean;
    becomes(field: FieldName, value: unknown): boolean;
    isChanged(field: FieldName): boolean;
    oldValue(field: FieldName): any;
    required(field: FieldName, message?: string): void;
    /** These answer for the whole issue. */
    canBeReadBy(field: FieldName, user?: User): boolean;
    canBeWrittenBy(field: FieldName, user?: User): boolean;
  }

  /** Assign a value or its name, and null to empty a field. */
  export interface StandardFields {
    get State(): Field; set State(value: Named);
    get Type(): Field; set Type(value: Named);
    get Priority(): Field; set Priority(value: Named);
    get Resolution(): Field | null; set Resolution(value: Named | null);
    get Assignee(): User | null; set Assignee(value: User | string | null);
    /** The first category. */
    get Subsystem(): Field | null; set Subsystem(value: Named | null);
    get Category(): Set<Field, Named>; set Category(values: Iterable<Named> | Named | null);
    /** Milestones. */
    get 'Fix versions'(): Set<Field, Named>; set 'Fix versions'(values: Iterable<Named> | Named | null);
    get 'Affected versions'(): Set<Field, Named>; set 'Affected versions'(values: Iterable<Named> | Named | null);
    get 'Start Date'(): number | null; set 'Start Date'(value: number | Date | string | null);
    get 'Due Date'(): number | null; set 'Due Date'(value: number | Date | string | null);
    /** A number is milliseconds, as a Period is in arithmetic. For hours, use '2h' or estimated_hours. */
    get Estimation(): Period | null; set Estimation(value: Period | string | number | null);
    get 'Spent time'(): Period | null; set 'Spent time'(value: Period | string | number | null);
  }

  interface IssueFields extends StandardFields, FieldQueries {
    [customField: string]: any;
  }

  /** Each field is also a property: issue.State is issue.fields.State. */
  export interface Issue extends StandardFields, FieldQueries {}
  export class Issue {
    constructor(reporter: User | null, project: Project | string, summary: string);
    /** Takes a key, a numeric id or a URL. */
    static findById(id: string | number): Issue | null;
    static findByExtensionProperties(values: Record<string, unknown>): Set<Issue>;
    /** The key, such as APP-3. On a new issue, this, url and numberInProject send all waiting changes. */
    readonly id: string;
    readonly idReadable: string;
    readonly url: string;
    readonly numberInProject: number;
    readonly project: Project;
    summary: string;
    get description(): string; set description(text: string | null);
    readonly reporter: User;
    readonly updatedBy: User;
    readonly created: number;
    readonly updated: number;
    readonly isResolved: boolean;
    /** When it last became Resolved or Closed. It costs a request. */
    readonly resolved: number | null;
    readonly isNew: boolean;
    readonly isReported: boolean;
    readonly isUsingMarkdown: boolean;
    readonly fields: IssueFields;
    readonly links: Readonly<Record<'subtask of' | 'parent for' | 'relates to', Set<Issue, Issue | string>>>;
    readonly attachments: Set<IssueAttachment>;
    readonly extensionProperties: Record<string, any>;
    /** Categories. */
    get tags(): Set<Field, Named>; set tags(values: Iterable<Named> | Named | null);
    tag(tag: Named): void;
    untag(tag: Named): void;
    hasTag(name: string): boolean;
    addTag(name: string): Field;
    removeTag(name: string): Field | null;
    readonly comments: Set<IssueComment>;
    addComment(text: string | { text: string; author?: User; notify?: User | string | Iterable<User | string> | null }, author?: User): IssueComment;
    /** Adds the minutes to the actual hours, with a comment. */
    addWorkItem(item: { duration: number; description?: string; date?: number; author?: User }): IssueWorkItem;
    isVisibleTo(user: User): boolean;
  }

  export class IssueComment {
    private constructor();
    /** On a new comment, this and url send all waiting changes. */
    readonly id: string;
    readonly url: string;
    readonly issue: Issue;
    readonly text: string;
    readonly author: User | null;
    readonly created: number;
    readonly updated: number;
    readonly isNew: boolean;
    readonly deleted: boolean;
    readonly updatedBy: User | null;
    readonly isUsingMarkdown: boolean;
    isVisibleTo(user: User): boolean;
  }

  export class ProjectCustomField {
    private constructor();
    readonly name: string;
    readonly localizedName: string;
    /** YouTrack's name for the type, such as 'enum[*]' or 'date'. */
    readonly typeName: string;
    readonly project: Project;
    readonly values: Set<Field | User>;
    findValueByName(name: string): Field | null;
    findValueByLogin(login: string): User | null;
    getValuePresentation(issue: Issue): string;
    getPossibleValuesForIssue(issue: Issue): Set<Field | User>;
    isVisibleInIssue(issue: Issue): boolean;
  }

  export class Project {
    private constructor();
    static findByKey(key: string): Project | null;
    static findByName(name: string): Project | null;
    static findByExtensionProperties(values: Record<string, unknown>): Set<Project>;
    static readonly all: Set<Project>;
    readonly key: string;
    readonly shortName: string;
    readonly name: string;
    readonly url: string;
    readonly isArchived: boolean;
    readonly isUsingMarkdown: boolean;
    /** Oldest first, read 100 at a time as they are needed. */
    readonly issues: Set<Issue>;
    readonly articles: Set<Article>;
    readonly users: Set<User>;
    readonly team: { readonly name: string; readonly users: Set<User> };
    readonly fields: Set<ProjectCustomField>;
    readonly extensionProperties: Record<string, any>;
    findFieldByName(name: string): ProjectCustomField | null;
  }

  export class User {
    private constructor();
    static readonly current: User;
    /** Takes a name too. */
    static findByLogin(login: string): User | null;
    static findByEmail(email: string): Set<User>;
    static findUniqueByEmail(email: string): User | null;
    static findByExtensionProperties(values: Record<string, unknown>): Set<User>;
    readonly login: string;
    readonly fullName: string;
    readonly visibleName: string;
    readonly name: string;
    readonly email: string | null;
    readonly avatarUrl: null;
    /** Known for the current user only. */
    readonly language: string | null;
    /** The space's zone. */
    readonly timeZoneId: string;
    readonly extensionProperties: Record<string, any>;
    /** An estimate from membership and role. */
    hasPermission(key: string, project?: Project | string): boolean;
    canLinkIssue(issue: Issue): boolean;
  }

  /** A wiki page. */
  export class Article {
    constructor(author: User | null, project: Project | string, summary: string);
    /** Takes an id, a URL or PROJECT/page name. */
    static findById(id: string | number): Article | null;
    static findByExtensionProperties(values: Record<string, unknown>): Set<Article>;
    /** On a new article, this and url send all waiting changes. */
    readonly id: string;
    readonly url: string;
    readonly project: Project;
    summary: string;
    content: string;
    /** Another name for content. */
    description: string;
    /** Follows the slashes in summary. */
    parentArticle: Article | null;
    readonly childArticles: Set<Article>;
    readonly author: User;
    readonly updatedBy: User;
    readonly created: number;
    readonly updated: number;
    readonly isNew: boolean;
    readonly tags: Set<Field>;
    readonly attachments: Set<IssueAttachment>;
    readonly extensionProperties: Record<string, any>;
    hasTag(name: string): boolean;
  }
}

declare module '@jetbrains/youtrack-scripting-api/search' {
  import { Issue, Project, Set, User } from '@jetbrains/youtrack-scripting-api/entities';

  /** Takes YouTrack's query language, as in '#Unresolved for: me'. With no project it searches all. */
  export function search(
    project: Project | string | null,
    query: string | { query?: string; extensionPropertiesQuery?: Record<string, unknown> },
    user?: User,
  ): Set<Issue>;
}

/** Reaches only the origins that the user has allowed for the package. */
declare module '@jetbrains/youtrack-scripting-api/http' {
  type Method = 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
  type Value = string | number | boolean | Secret;
  type Pair = { name: string; value: Value };
  type Query = Record<string, Value | Value[] | null | undefined> | Pair[] | '' | null;
  /** An object is sent as JSON. With none, a POST or PUT sends the query as a form. */
  type Payload = string | object | null;

  export const REQUEST_TYPES: { readonly [Name in Method]: Name };

  export class Response {
    private constructor();
    readonly code: number | null;
    /** True for 200 to 299. */
    readonly isSuccess: boolean;
    readonly headers: { name: string; value: string }[];
    readonly body: string | null;
    readonly response: string | null;
    /** Why no response came. An error status is not an exception. */
    readonly exception: string | null;
    json(): any;
  }

  export class Connection {
    /** A request's address is url and then its uri. The timeout is in milliseconds. */
    constructor(url?: string | Secret | null, sslKeyName?: null, timeout?: number);
    url: string | Secret | null | undefined;
    headers: Pair[];
    addHeader(name: string | Pair, value?: Value): this;
    setHeader(name: string | Pair, value?: Value): this;
    basicAuth(login: string, password: string | Secret): this;
    bearerAuth(token: string | Secret): this;

    /** Any method but GET and HEAD first sends the waiting changes, and throws unless they are made. */
    doSync(method: Method, uri?: string, query?: Query, payload?: Payload): Response;
    getSync(uri?: string, query?: Query): Response;
    headSync(uri?: string, query?: Query): Response;
    deleteSync(uri?: string, query?: Query): Response;
    optionsSync(uri?: string, query?: Query): Response;
    postSync(uri?: string, query?: Query, payload?: Payload): Response;
    putSync(uri?: string, query?: Query, payload?: Payload): Response;
    patchSync(uri?: string, query?: Query, payload?: Payload): Response;

    /** Leaves after the run's changes are made. handler names one of asyncFunctions, which gets ctx.response. */
    doAsync(method: Method, uri?: string, query?: Query, payload?: Payload, handler?: string): void;
    getAsync(uri?: string, query?: Query, handler?: string): void;
    deleteAsync(uri?: string, query?: Query, handler?: string): void;
    postAsync(uri?: string, query?: Query, payload?: Payload, handler?: string): void;
    putAsync(uri?: string, query?: Query, payload?: Payload, handler?: string): void;
    patchAsync(uri?: string, query?: Query, payload?: Payload, handler?: string): void;
  }
}

declare module '@jetbrains/youtrack-scripting-api/workflow' {
  /** Throws unless condition holds, which drops the waiting changes. */
  export function check<T>(condition: T, message?: string): void;
  /** Prints to the console. */
  export function message(text: string): void;
  /** Fills in {0}, {1} and so on. */
  export function i18n(text: string, ...values: unknown[]): string;
}

declare module '@jetbrains/youtrack-scripting-api/date-time' {
  export interface Period {
    getWeeks(): number;
    getDays(): number;
    getHours(): number;
    getMinutes(): number;
    getSeconds(): number;
  }
  /** Milliseconds, or text such as '1w2d3h4m'. */
  type Duration = number | string | Period;

  /** The default pattern is 'yyyy-MM-dd HH:mm', and the default zone the space's. */
  export function format(time: number | Date, pattern?: string, zone?: string): string;
  export function parse(text: string, patterns?: string | string[], zone?: string): number;
  export function after(time: number | Date, duration: Duration): number;
  export function before(time: number | Date, duration: Duration): number;
  export function toPeriod(duration: Duration): Period;
}
