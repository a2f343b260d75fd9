package imp

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/futhgo/futhgo/ir/internal/text"
)

// Print returns the text form of a node, which loses nothing.
func Print(n Node) string {
	if prog, whole := n.(*Program); whole {
		n = abridged(prog)
	}
	v := printer{new(text.Writer)}
	v.Node(n)
	return v.Text()
}

// abridged returns a program without the code of kernels that are the same as others.
func abridged(prog *Program) *Program {
	short := *prog
	short.Kernels = slices.Clone(prog.Kernels)
	for i, kernel := range prog.Kernels {
		if kernel.SameAs != "" {
			short.Kernels[i] = &Kernel{Name: kernel.Name, SameAs: kernel.SameAs, Pos: kernel.Pos}
		}
	}
	return &short
}

// unabridge is the inverse of abridged.
func unabridge(prog *Program) error {
	earlier := make(map[string]*Kernel, len(prog.Kernels))
	for _, kernel := range prog.Kernels {
		switch stub, original := *kernel, earlier[kernel.SameAs]; {
		case stub.SameAs == "":
			earlier[stub.Name] = kernel
		case original == nil:
			return fmt.Errorf("kernel %s is the same as %s, whose code does not come before it", stub.Name, stub.SameAs)
		default:
			*kernel = *original
			kernel.Name, kernel.SameAs, kernel.Pos = stub.Name, stub.SameAs, stub.Pos
		}
	}
	return nil
}

// Write writes what Print returns for a program. It prints up to jobs functions and kernels at once.
func Write(out io.Writer, prog *Program, jobs int) error {
	var parts []Node
	outline := *abridged(prog)
	outline.Funs, outline.Kernels, outline.DeviceFuns = stubs(prog.Funs, &parts), stubs(outline.Kernels, &parts), stubs(prog.DeviceFuns, &parts)
	// Each stub starts a line, and strings have their line breaks escaped.
	between := strings.Split(strings.ReplaceAll(Print(&outline), "\n  kernel{}", "\n  fun{}"), "\n  fun{}")
	ordered := inOrder{out: out, early: map[int][]byte{}}
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range max(jobs, 1) {
		workers.Go(func() {
			v := printer{new(text.Writer)}
			for i := int(taken.Add(1)) - 1; i < len(between); i = int(taken.Add(1)) - 1 {
				v.Restart(1)
				if v.Word(between[i]); i < len(parts) {
					v.Line()
					v.Node(parts[i])
				}
				ordered.put(i, v.Bytes())
			}
		})
	}
	workers.Wait()
	return ordered.err
}

// inOrder writes numbered pieces, in whatever order they come.
type inOrder struct {
	sync.Mutex
	out   io.Writer
	next  int
	early map[int][]byte
	err   error
}

func (o *inOrder) put(number int, piece []byte) {
	o.Lock()
	defer o.Unlock()
	if number != o.next {
		o.early[number] = slices.Clone(piece)
		return
	}
	for ready := true; ready && o.err == nil; piece, ready = o.early[o.next] {
		_, o.err = o.out.Write(piece)
		o.next++
	}
}

// stubs adds nodes to parts, and returns as many empty ones.
func stubs[T any](nodes []*T, parts *[]Node) []*T {
	for _, node := range nodes {
		*parts = append(*parts, any(node).(Node))
	}
	return slices.Repeat([]*T{new(T)}, len(nodes))
}

// Parse reads the text form of a program. Its syntax errors start with LINE:COLUMN.
func Parse(source string) (*Program, error) {
	prog, err := text.Read(source, func(r *text.Reader) *Program { return (&parser{r}).Program() })
	if err != nil {
		return nil, err
	}
	return prog, unabridge(prog)
}

// WriteSignature writes a signature within the text of the array IR.
func WriteSignature(w *text.Writer, s *Signature) { (&printer{w}).Signature(s) }

// ReadSignature is the inverse of WriteSignature.
func ReadSignature(r *text.Reader) *Signature { return (&parser{r}).Signature() }

type printer struct{ *text.Writer }

func (v *printer) Def(name Name)  { v.Name(int32(name)) }
func (v *printer) Use(name Name)  { v.Name(int32(name)) }
func (v *printer) Const(e *Const) { v.PrimValue(e.Value) }
func (v *printer) Ref(e *Ref)     { v.Use(e.Var) }

func (v *printer) Apply(e *Apply) {
	v.TypedOp(e.Op, e.Type)
	v.Word("(")
	v.Separated(", ", len(e.Args), func(i int) { v.Expr(e.Args[i]) })
	v.Word(")")
}

type parser struct{ *text.Reader }

func (v *parser) Use() Name { return Name(v.Name()) }

func (v *parser) Def() Name {
	name, _ := v.Binder()
	return Name(name)
}

func (v *parser) customExpr() Expr {
	if v.AtConstant() {
		return &Const{Value: v.PrimValue()}
	}
	op, t, ok := v.TypedOp()
	if !ok {
		return Var(v.Use())
	}
	e := &Apply{Op: op, Type: t}
	for range v.Items("(", ")") {
		e.Args = append(e.Args, v.Expr())
	}
	return e
}
