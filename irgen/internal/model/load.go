package model

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

type loader struct {
	files  *token.FileSet
	info   types.Info
	schema Schema
	byName map[string]*Type
	// byValue holds the structs that some field holds without a pointer.
	byValue map[*Type]bool
	errs    []error
}

// declaration is a declared type whose fields and directives are yet to be read.
type declaration struct {
	*Type
	spec *ast.TypeSpec
	doc  *ast.CommentGroup
}

// Load reads the schema package in dir.
func Load(dir string) (*Schema, error) {
	l := &loader{
		files:   token.NewFileSet(),
		info:    types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}},
		byName:  map[string]*Type{},
		byValue: map[*Type]bool{},
	}
	files, err := l.parse(dir)
	if err != nil {
		return nil, err
	}
	var declared []declaration
	for _, file := range files {
		l.packageDirectives(file)
		declared = append(declared, l.declareTypes(file)...)
	}
	if l.schema.Path == "" {
		l.fail(files[0].Package, "the package comment has no //ir:package directive")
	}
	for _, file := range files {
		l.readConsts(file)
	}
	l.schema.Stage = l.byName["Stage"]
	for _, d := range declared {
		l.typeDirectives(d)
	}
	for _, d := range declared {
		if d.Kind == Struct {
			l.readFields(d)
		}
	}
	for _, d := range declared {
		l.finish(d.Type)
	}
	return &l.schema, errors.Join(l.errs...)
}

func (l *loader) fail(pos token.Pos, format string, args ...any) {
	l.errs = append(l.errs, fmt.Errorf("%s: %s", l.files.Position(pos), fmt.Sprintf(format, args...)))
}

func (l *loader) parse(dir string) ([]*ast.File, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s: no schema files", dir)
	}
	var files []*ast.File
	for _, path := range paths {
		file, err := parser.ParseFile(l.files, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	_, err = new(types.Config).Check(dir, l.files, files, &l.info)
	return files, err
}

func (l *loader) add(t *Type) *Type {
	l.byName[t.Name] = t
	l.schema.Types = append(l.schema.Types, t)
	return t
}

func (l *loader) declareTypes(file *ast.File) (declared []declaration) {
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.TypeSpec)
			doc := spec.Doc
			if doc == nil {
				doc = group.Doc
			}
			t := &Type{Name: spec.Name.Name, Doc: doc.Text(), Pos: spec.Pos(), Kind: l.kindOf(spec)}
			declared = append(declared, declaration{l.add(t), spec, doc})
		}
	}
	return declared
}

func (l *loader) kindOf(spec *ast.TypeSpec) Kind {
	switch spec.Name.Name {
	case "Def":
		return Def
	case "Use":
		return Use
	}
	switch spec.Type.(type) {
	case *ast.StructType:
		return Struct
	case *ast.InterfaceType:
		return Sum
	}
	if l.info.TypeOf(spec.Type) != types.Typ[types.Uint8] {
		l.fail(spec.Pos(), "%s is not a struct, an interface or a uint8 enum", spec.Name)
	}
	return Enum
}

func (l *loader) readConsts(file *ast.File) {
	ast.Inspect(file, func(n ast.Node) bool {
		spec, ok := n.(*ast.ValueSpec)
		if !ok {
			return true
		}
		for _, name := range spec.Names {
			value, _ := l.info.Defs[name].(*types.Const)
			named, _ := l.info.Defs[name].Type().(*types.Named)
			if value == nil || named == nil {
				l.fail(name.Pos(), "%s is not a constant of an enum", name)
				continue
			}
			enum := l.byName[named.Obj().Name()]
			if n, _ := constant.Int64Val(value.Val()); int(n) != len(enum.Consts) {
				l.fail(name.Pos(), "the constants of %s must count from zero", enum.Name)
			}
			enum.Consts = append(enum.Consts, Const{name.Name, spec.Doc.Text()})
		}
		return false
	})
}

func (l *loader) readFields(d declaration) {
	for _, field := range d.spec.Type.(*ast.StructType).Fields.List {
		t := l.typeOf(l.info.TypeOf(field.Type), field.Pos())
		if len(field.Names) == 0 {
			l.fail(field.Pos(), "a field needs a name")
		}
		for _, name := range field.Names {
			f := &Field{Name: name.Name, Doc: field.Doc.Text(), Type: t}
			if field.Tag != nil {
				l.readTag(f, field.Tag)
			}
			d.Fields = append(d.Fields, f)
		}
	}
}

func (l *loader) readTag(f *Field, tag *ast.BasicLit) {
	for option := range strings.SplitSeq(reflect.StructTag(strings.Trim(tag.Value, "`")).Get("ir"), ",") {
		switch stage, isStage := strings.CutPrefix(option, "stage="); {
		case isStage:
			f.Stages = append(f.Stages, l.stages(tag.Pos(), stage)...)
		case option == "blind":
			f.Blind = true
		default:
			l.fail(tag.Pos(), "unknown tag option %q", option)
		}
	}
}

func (l *loader) stages(pos token.Pos, names ...string) []string {
	for _, name := range names {
		if l.schema.Stage == nil || !slices.ContainsFunc(l.schema.Stage.Consts, func(c Const) bool { return c.Name == name }) {
			l.fail(pos, "%s is not a constant of the Stage enum", name)
		}
	}
	return names
}

func (l *loader) typeOf(t types.Type, pos token.Pos) *Type {
	switch t := t.(type) {
	case *types.Basic:
		if slices.Contains([]string{"bool", "int", "int64", "string"}, t.Name()) {
			return &Type{Kind: Basic, Name: strings.ToUpper(t.Name()[:1]) + t.Name()[1:]}
		}
	case *types.Named:
		if named := l.byName[t.Obj().Name()]; named != nil {
			l.byValue[named] = true
			return named
		}
	case *types.Pointer:
		if named, ok := t.Elem().(*types.Named); ok {
			if target := l.byName[named.Obj().Name()]; target != nil && target.Kind == Struct {
				target.Pointer = true
				return target
			}
		}
	case *types.Slice:
		elem := l.typeOf(t.Elem(), pos)
		if list := l.byName[elem.Name+"List"]; list != nil {
			return list
		}
		return l.add(&Type{Kind: List, Name: elem.Name + "List", Elem: elem})
	}
	l.fail(pos, "a field cannot have type %s", t)
	return &Type{Kind: Basic}
}

// finish checks what needs the whole schema. A struct that no field holds, such
// as the root, is held by pointer.
func (l *loader) finish(t *Type) {
	switch {
	case t.Kind == Sum && len(t.Variants) == 0:
		l.fail(t.Pos, "%s has no variants", t.Name)
	case t.Kind == Struct && t.Pointer && l.byValue[t]:
		l.fail(t.Pos, "%s is held both by pointer and by value", t.Name)
	case t.Kind == Struct && !l.byValue[t]:
		t.Pointer = true
	case t == l.schema.Atom && (len(t.Fields) == 0 || t.Fields[0].Type.Kind != Use):
		l.fail(t.Pos, "the first field of the atom must be a Use")
	}
}
