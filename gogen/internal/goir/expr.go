// Package goir holds the body of a Go function as a tree, tidies it, and prints it.
//
// The translator builds bodies naively: one temporary for each value, and
// labelled jumps for all control flow. [Func.Source] turns that into code that
// a person can read and that the compiler and go vet accept.
package goir

import "slices"

// Storage says how a variable may change.
type Storage uint8

// The kinds of storage.
const (
	Temporary Storage = iota // assigned once, before every use
	Local                    // assigned at will, but its address is never taken
	Memory                   // may change through pointers
	Pointer                  // points to memory that outlives the call
)

// Var is a parameter or a local variable.
type Var struct {
	Hint    string // the identifier that it would like; empty for any
	Type    string
	Storage Storage
	Large   bool // costly to copy
}

type exprKind uint8

const (
	literal exprKind = iota
	name
	variable
	unary
	binary
	call
	conversion
	field
	index
	composite
	keyed
)

// Expr is an expression without side effects, or the call in an [Effect]. It
// never changes, so trees may share it.
type Expr struct {
	kind exprKind
	text string // the literal, name, operator or field
	typ  string // of a literal, a conversion, a composite or a product
	v    *Var
	args []*Expr
	size int // nodes in the tree
}

func newExpr(e Expr) *Expr {
	e.size = 1
	for _, arg := range e.args {
		e.size += arg.size
	}
	return &e
}

// Literal is a Go constant of a type, printed without it where that is clear.
func Literal(text, typ string) *Expr { return newExpr(Expr{kind: literal, text: text, typ: typ}) }

// Name is text that always means the same value, such as a function's name.
func Name(text string) *Expr { return newExpr(Expr{kind: name, text: text}) }

// Ref reads or, on the left of an assignment, writes a variable.
func Ref(v *Var) *Expr { return newExpr(Expr{kind: variable, v: v}) }

// Unary applies a prefix operator.
func Unary(op string, x *Expr) *Expr {
	return newExpr(Expr{kind: unary, text: op, args: []*Expr{notConstant(x)}})
}

// Not negates a condition.
func Not(x *Expr) *Expr { return Unary("!", x) }

// Binary applies an infix operator.
func Binary(op string, x, y *Expr) *Expr {
	switch {
	case y.IsLiteral():
		x = notConstant(x)
	case op == "<<" || op == ">>":
		x = Typed(x)
	}
	return newExpr(Expr{kind: binary, text: op, args: []*Expr{x, y}})
}

// Product multiplies floats of a type. The result is rounded before any
// addition, where Go would otherwise be free to fuse the two.
func Product(typ string, x, y *Expr) *Expr {
	e := Binary("*", x, y)
	e.typ = typ
	return e
}

// Call calls a function whose parameters give literals their types.
func Call(function *Expr, args ...*Expr) *Expr {
	return newExpr(Expr{kind: call, args: append([]*Expr{function}, args...)})
}

// Generic calls a function that infers one type from its first n arguments.
func Generic(function string, n int, args ...*Expr) *Expr {
	if !slices.ContainsFunc(args[:n], func(e *Expr) bool { return !e.IsLiteral() }) {
		args = slices.Clone(args)
		args[0] = notConstant(args[0])
	}
	return Call(Name(function), args...)
}

// Convert converts a number to another type.
func Convert(typ string, x *Expr) *Expr {
	return newExpr(Expr{kind: conversion, typ: typ, args: []*Expr{notConstant(x)}})
}

// Field selects a field or a method.
func Field(x *Expr, name string) *Expr {
	if x.kind == unary && x.text == "*" {
		x = x.args[0]
	}
	return newExpr(Expr{kind: field, text: name, args: []*Expr{x}})
}

// Index selects an element of an array.
func Index(x, i *Expr) *Expr {
	if x.kind == unary && x.text == "*" {
		x = x.args[0]
	}
	return newExpr(Expr{kind: index, args: []*Expr{x, i}})
}

// Address points to a place.
func Address(x *Expr) *Expr {
	if x.kind == unary && x.text == "*" {
		return x.args[0]
	}
	return Unary("&", x)
}

// Composite is a composite literal. Its elements may be [Keyed].
func Composite(typ string, elements ...*Expr) *Expr {
	return newExpr(Expr{kind: composite, typ: typ, args: elements})
}

// Keyed is an element of a composite literal with its key.
func Keyed(key string, x *Expr) *Expr { return newExpr(Expr{kind: keyed, text: key, args: []*Expr{x}}) }

// Typed returns x so that it has its type wherever it stands.
func Typed(x *Expr) *Expr {
	if x.IsLiteral() && x.typ != "bool" {
		return Name(x.typ + "(" + x.text + ")")
	}
	return x
}

// notConstant keeps the compiler from folding a literal: it would use exact
// arithmetic, and refuse overflow.
func notConstant(x *Expr) *Expr {
	if x.IsLiteral() && x.typ != "bool" {
		return Call(Name("cpu.Var"), Typed(x))
	}
	return x
}

// IsLiteral reports whether e came from [Literal].
func (e *Expr) IsLiteral() bool { return e.kind == literal }

// IsAtom reports whether e is free to repeat, and keeps its value.
func (e *Expr) IsAtom() bool {
	return e.kind == literal || e.kind == name || e.kind == variable && e.v.Storage == Temporary
}

// eachVar visits every reference to a variable.
func (e *Expr) eachVar(visit func(*Var)) {
	if e.v != nil {
		visit(e.v)
	}
	for _, arg := range e.args {
		arg.eachVar(visit)
	}
}

// root returns the variable that a place is part of. It is nil for a place that
// a call returned.
func (e *Expr) root() *Var {
	for e.kind == field || e.kind == index || e.kind == unary && e.text == "*" {
		e = e.args[0]
	}
	return e.v
}

// substitute returns e with each variable replaced by what with returns, if not nil.
func (e *Expr) substitute(with func(*Var) *Expr) *Expr {
	if e.v != nil {
		if replacement := with(e.v); replacement != nil {
			return replacement
		}
	}
	var args []*Expr
	for i, arg := range e.args {
		if changed := arg.substitute(with); changed != arg {
			if args == nil {
				args = slices.Clone(e.args)
			}
			args[i] = changed
		}
	}
	if args == nil {
		return e
	}
	return newExpr(Expr{kind: e.kind, text: e.text, typ: e.typ, args: args})
}

func (e *Expr) equal(other *Expr) bool {
	return e.kind == other.kind && e.text == other.text && e.typ == other.typ && e.v == other.v &&
		slices.EqualFunc(e.args, other.args, (*Expr).equal)
}

func (e *Expr) has(kind exprKind) bool {
	return e.kind == kind || slices.ContainsFunc(e.args, func(arg *Expr) bool { return arg.has(kind) })
}
