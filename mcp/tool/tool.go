// Package tool says what a tool is: its spec, its schema, its arguments, and what it sees of a call.
package tool

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"
)

// Spec is what a client is told about a tool, apart from its arguments.
type Spec struct {
	Name, Description string
	// Purpose says in a few words what the tool does, for the window. Its Japanese is in the translations.
	Purpose string
	// Destructive marks a tool that can overwrite or delete. Idempotent marks
	// one that changes nothing more when repeated.
	Destructive, Idempotent bool
	// Structured sends the result as structuredContent too.
	Structured bool

	// The rest is for custom tools.
	Package, Title          string
	OpenWorld, ReturnDirect bool
	OutputSchema            json.RawMessage
}

// Tool is one thing that a client can call.
type Tool struct {
	Spec
	// Writes is whether the tool may change anything in Backlog.
	Writes bool

	schema func() json.RawMessage
	bind   func(Arguments) (Bound, error)
}

// Bound is a tool with decoded arguments.
type Bound struct {
	// Refs are the arguments that name something in Backlog.
	Refs []string
	Run  func(context.Context, *Call) (any, error)
	// Plan is set for built-in tools that write.
	Plan func(context.Context, *Call) ([]Change, error)
}

// InputSchema returns the JSON Schema of the tool's arguments.
func (t Tool) InputSchema() json.RawMessage { return t.schema() }

// Bind checks and decodes a call's arguments.
func (t Tool) Bind(given Arguments) (Bound, error) { return t.bind(given) }

// WithSpaceArgument returns the tool with one more argument in its schema, which picks one of several spaces.
func (t Tool) WithSpaceArgument(hosts []string) Tool {
	plain := t.schema
	t.schema = func() json.RawMessage { return withSpaceArgument(plain(), hosts) }
	return t
}

// Read makes a tool that changes nothing. The struct In gives both its schema
// and its decoding, by these tags:
//
//	json:"name"        the argument's name
//	doc:"..."          its description
//	enum:"a,b"         the values it takes, in any case or width
//	arg:"required,ref" ref marks a key, id or URL: a URL picks the space, and the log shows it
//	arg:"literal"      the texts null and undefined are values here; elsewhere they count as not given
//	alias:"other"      another name that is accepted, but not listed
func Read[In, Out any](spec Spec, run func(context.Context, *Call, In) (Out, error)) Tool {
	spec.Idempotent = true
	return typed(spec, false, func(input In) Bound {
		return Bound{Run: func(ctx context.Context, call *Call) (any, error) { return run(ctx, call, input) }}
	})
}

// Write makes a tool that changes Backlog. Its plan only reads; the pipeline
// checks access, asks for approval and applies the changes.
func Write[In any](spec Spec, plan func(context.Context, *Call, In) ([]Change, error)) Tool {
	return typed(spec, true, func(input In) Bound {
		return Bound{
			Plan: func(ctx context.Context, call *Call) ([]Change, error) { return plan(ctx, call, input) },
			Run: func(ctx context.Context, call *Call) (any, error) {
				changes, err := plan(ctx, call, input)
				if err != nil {
					return nil, err
				}
				return call.Commit(ctx, changes)
			},
		}
	})
}

func typed[In any](spec Spec, writes bool, with func(In) Bound) Tool {
	shape := sync.OnceValue(func() object { return objectOf(reflect.TypeFor[In]()) })
	return Tool{
		Spec: spec, Writes: writes,
		schema: sync.OnceValue(func() json.RawMessage { return shape().schema() }),
		bind: func(given Arguments) (Bound, error) {
			var input In
			refs, err := decode(shape(), given, &input)
			if err != nil {
				return Bound{}, err
			}
			bound := with(input)
			bound.Refs = refs
			return bound, nil
		},
	}
}

// Custom makes a tool with a schema of its own. run checks its arguments.
func Custom(spec Spec, writes bool, schema json.RawMessage, run func(context.Context, *Call, json.RawMessage) (any, error)) Tool {
	return Tool{
		Spec: spec, Writes: writes,
		schema: func() json.RawMessage { return schema },
		bind: func(given Arguments) (Bound, error) {
			raw, err := json.Marshal(given)
			return Bound{Run: func(ctx context.Context, call *Call) (any, error) { return run(ctx, call, raw) }}, err
		},
	}
}
