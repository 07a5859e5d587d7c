// Fails to compile if backlog-mcp.d.ts declares a member that the embedded JavaScript lacks, and names it.
import type * as declaredDateTime from '@jetbrains/youtrack-scripting-api/date-time';
import type * as declared from '@jetbrains/youtrack-scripting-api/entities';
import type * as declaredHTTP from '@jetbrains/youtrack-scripting-api/http';
import type * as declaredSearch from '@jetbrains/youtrack-scripting-api/search';
import type * as declaredWorkflow from '@jetbrains/youtrack-scripting-api/workflow';

import context = require('../sandbox/api/context');
import dateTime = require('../sandbox/api/date-time');
import entities = require('../sandbox/api/entities');
import http = require('../sandbox/api/http');
import period = require('../sandbox/api/period');
import search = require('../sandbox/api/search');
import workflow = require('../sandbox/api/workflow');

type Lacking<Declared, Real> = Exclude<keyof Declared, keyof Real>;
type None<Names extends never> = Names;

type Class = { prototype: unknown };
type LackingInClass<Declared extends Class, Real extends Class> =
  Lacking<Declared, Real> | Lacking<Declared['prototype'], Real['prototype']>;
type LackingInClasses<Declared, Real> = {
  [Name in keyof Declared & keyof Real]: Declared[Name] extends Class
    ? Real[Name] extends Class ? LackingInClass<Declared[Name], Real[Name]> : Name
    : never;
}[keyof Declared & keyof Real];

export type Checks = [
  None<Lacking<typeof declared, typeof entities>>,
  // An issue's fields come from a proxy, which has no type.
  None<Exclude<LackingInClasses<typeof declared, typeof entities>, keyof declared.StandardFields>>,
  None<Lacking<typeof declaredHTTP, typeof http>>,
  None<LackingInClasses<typeof declaredHTTP, typeof http>>,
  None<Lacking<typeof declaredSearch, typeof search>>,
  None<Lacking<typeof declaredWorkflow, typeof workflow>>,
  None<Lacking<typeof declaredDateTime, typeof dateTime>>,
  None<Lacking<declaredDateTime.Period, InstanceType<typeof period.Period>>>,
  None<Lacking<ToolContext, ReturnType<typeof context.open>['ctx']>>,
];
