package clc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A mover is a function that moves some lanes of a vector from or to memory. Those with
// AVX-512 have instructions for it; on other processors they go lane by lane.

// runType is a vector in memory.
func (u *unit) runType(t prim.Type) string {
	name := fmt.Sprintf("run_%v_x%d", t, u.lanes)
	return u.helper(name, "typedef %s __attribute__((may_alias, aligned(%d))) %s;", u.vectorType(t), t.Size(), name)
}

// isFullRun reports whether an access is to consecutive elements, for all lanes.
func (f *function) isFullRun(at imp.Address, mask imp.Expr) bool {
	return !f.isVector(at.Index) && imp.Equal(mask, &imp.Ramp{Base: imp.Int(prim.Bool, 1)})
}

// place is an element or, given a mask, a full run.
func (f *function) place(at imp.Address, mask imp.Expr) string {
	if mask == nil {
		return f.element(at)
	}
	return fmt.Sprintf("(*(%s %s *)&%s)", spaceNames[f.vars[at.Block].Space], f.runType(at.Type), f.element(at))
}

// moveLanes calls the mover that suits an address. The operands are a mask and, for a store, a value.
func (f *function) moveLanes(at imp.Address, operands ...imp.Expr) string {
	m := movers{unit: f.unit, space: f.vars[at.Block].Space, elem: at.Type, index: prim.I32, stores: len(operands) > 1}
	call := func(name, separator string, index imp.Expr) string {
		return fmt.Sprintf("%s((%s)%s%s%s, %s)", name, f.pointerType(m.space, m.elem), f.vars[at.Block].name, separator, f.operand(index), f.list(operands))
	}
	switch first, step, isStrided := imp.Strided(at.Index); {
	case isStrided && max(step, -step) <= imp.ShortStride:
		return call(m.strided(int(step)), " + ", first)
	case f.isVector(at.Index):
		m.index = f.typeOf(at.Index)
		return call(m.scattered(), ", ", at.Index)
	default:
		return call(m.run(), " + ", at.Index)
	}
}

// movers defines the loads or the stores for one kind of memory.
type movers struct {
	*unit
	space       imp.Space
	elem, index prim.Type
	stores      bool
}

// define gives a body the signature of a mover, with one more parameter if that is not empty.
func (m movers) define(kind, parameter, body string) string {
	verb, result, value, inlined := "load", "VECTOR", "", ""
	if m.stores {
		verb, result, value = "store", "void", ", VECTOR v"
	}
	if m.space == imp.Shared { // see unit.function
		inlined = "__attribute__((always_inline)) "
	}
	m.maskBits()
	element := m.typeName(m.elem)
	return m.inLanes(fmt.Sprintf("%s_%s_%s_%v_%v", verb, kind, spaceNames[m.space][2:], m.elem, m.index),
		fmt.Sprintf("static inline %s%s NAME(%sp, %sMASK m%s) {\n%s\n}", inlined, result, m.pointerType(m.space, m.elem), parameter, value, body),
		"VECTOR", m.vectorType(m.elem), "WORDS", m.vectorType(m.elem.Signed()), "INDICES", m.vectorType(m.index), "ELEMENT", element,
		"INDEX", m.typeName(m.index), "RUN", spaceNames[m.space]+" "+m.runType(m.elem), "SIZE", strconv.Itoa(m.elem.Size()), "NUMBERS", m.laneNumbers(m.index))
}

// registerBytes is the size of a register of AVX-512.
const registerBytes = 64

// eachRegister repeats a statement for each register that lanes of so many bytes fill. In it
// .PART selects those lanes of a vector, and FIRST is the number of the first.
func (m movers) eachRegister(laneBytes int, statement string) string {
	part := func(selector string, first int) string {
		return strings.NewReplacer(".PART", selector, "FIRST", strconv.Itoa(first)).Replace("  " + statement)
	}
	if laneBytes*m.lanes <= registerBytes {
		return part("", 0)
	}
	return part(".lo", 0) + "\n" + part(".hi", m.lanes/2)
}

// x86Modes names integers by their size, as the builtins do.
var x86Modes = map[int]string{1: "qi", 2: "hi", 4: "si", 8: "di"}

// run moves consecutive elements.
func (m movers) run() string {
	size := m.elem.Size()
	bytes := min(size*m.lanes, registerBytes)
	words, widen := "WORDS", ""
	if bytes < 16 { // the narrowest register
		words, widen, bytes = m.helper("char16_t_", "typedef char __attribute__((ext_vector_type(16))) char16_t_;"), ".lo", 16
	}
	builtin := fmt.Sprintf("dqu%s%d_mask((void *)(size_t)(p + FIRST), w.PART, BITS(m) >> FIRST);", x86Modes[size], 8*bytes)
	if m.stores {
		return m.define("run", "", `#if HAS_AVX512
  `+words+` w = 0;
  w`+widen+` = __builtin_astype(v, WORDS);
`+m.eachRegister(size, "__builtin_ia32_store"+builtin)+`
#else
  if (BITS(m) == ALL_LANES) { *(RUN *)p = v; return; }
#if LANES == 8 && defined(__AVX2__) && SIZE == 4
  __builtin_ia32_maskstored256((WORDS *)(size_t)p, m, __builtin_astype(v, WORDS));
#else
  #pragma nounroll
  for (int lane = 0; lane < LANES; lane++) if (m[lane]) p[lane] = v[lane];
#endif
#endif`)
	}
	return m.define("run", "", `#if HAS_AVX512
  `+words+` w = 0;
`+m.eachRegister(size, "w.PART = __builtin_ia32_load"+builtin)+`
  return __builtin_astype(w`+widen+`, VECTOR);
#elif LANES == 8 && defined(__AVX2__) && SIZE == 4
  return __builtin_astype(__builtin_ia32_maskloadd256((WORDS *)(size_t)p, m), VECTOR);
#else
  if (BITS(m) == ALL_LANES) return *(RUN *)p;
  VECTOR v = 0;
  #pragma nounroll
  for (int lane = 0; lane < LANES; lane++) if (m[lane]) v[lane] = p[lane];
  return v;
#endif`)
}

// strided moves elements that are a short step apart, as the runs that hold them, and shuffles those.
func (m movers) strided(step int) string {
	lowest, span := min(0, (m.lanes-1)*step), (m.lanes-1)*max(step, -step)+1
	var whole, masked strings.Builder
	for covered := 0; covered < span; covered += m.lanes {
		// The last run ends with the last element, since nothing beyond that may be read.
		start := lowest + min(covered, span-m.lanes)
		// A shuffle numbers the lanes of its second operand from m.lanes on.
		laneAt, placeOf := make([]string, m.lanes), make([]string, m.lanes)
		for i := range m.lanes {
			laneAt[i], placeOf[i] = strconv.Itoa(m.lanes), strconv.Itoa(i)
		}
		for lane := range m.lanes {
			if place := lane*step - start; 0 <= place && place < m.lanes {
				laneAt[place], placeOf[lane] = strconv.Itoa(lane), strconv.Itoa(m.lanes+place)
			}
		}
		spread, collect := strings.Join(laneAt, ", "), strings.Join(placeOf, ", ")
		run := fmt.Sprintf("%s(p + %d, __builtin_shufflevector(m, (MASK)0, %s)", m.run(), start, spread)
		if m.stores {
			fmt.Fprintf(&masked, "  %s, __builtin_shufflevector(v, v, %s));\n", run, spread)
		} else {
			fmt.Fprintf(&masked, "  v = __builtin_shufflevector(v, %s), %s);\n", run, collect)
			fmt.Fprintf(&whole, "  v = __builtin_shufflevector(v, *(RUN *)(p + %d), %s);\n", start, collect)
		}
	}
	kind := strings.Replace(fmt.Sprint("step", step), "-", "_back", 1)
	if m.stores {
		return m.define(kind, "", fmt.Sprintf("#if HAS_AVX512\n%s#else\n  %s(p, NUMBERS * %d, m, v);\n#endif", &masked, m.scatter(), step))
	}
	return m.define(kind, "", fmt.Sprintf("  VECTOR v = 0;\n  if (BITS(m) != ALL_LANES) {\n#if HAS_AVX512\n%s  return v;\n#else\n  return %s(p, NUMBERS * %d, m);\n#endif\n  }\n%s  return v;",
		&masked, m.gather(), step, &whole))
}

// scattered moves elements at any indices. They are often in a row after all, as clamped ones are.
func (m movers) scattered() string {
	inARow := "BITS(m & " + m.resizeMask("at == at.s0 + NUMBERS", m.index, prim.Bool) + ") == ALL_LANES"
	if m.stores {
		return m.define("any", "INDICES at, ", fmt.Sprintf("  if (%s) { *(RUN *)(p + at.s0) = v; return; }\n%s  %s(p, at, m, v);", inARow, m.compress(), m.scatter()))
	}
	return m.define("any", "INDICES at, ", fmt.Sprintf("  return %s ? *(RUN *)(p + at.s0) : %s(p, at, m);", inARow, m.gather()))
}

// compress stores at once the lanes that continue the run of the first, as all of a filter's do and half of
// a partition's, and then tries the rest. It gives up at a run of one, and where lanes of a run are out of order.
func (m movers) compress() string {
	if m.index != prim.I32 || m.elem.Size() < 4 || m.lanes != 16 {
		return ""
	}
	return `#if HAS_AVX512
  for (int left = BITS(m); left != 0; left = BITS(m)) {
    int first = __builtin_ia32_compresssi512_mask(at, at, left)[0];
    MASK near = m & (at >= first) & (at - first < LANES);
    int count = __builtin_popcount(BITS(near));
    if (count == 1 || BITS(__builtin_astype(__builtin_ia32_compresssi512_mask(at, at, BITS(near)), INDICES) != first + NUMBERS) & (1 << count) - 1) break;
    WORDS w = __builtin_astype(v, WORDS);
#if SIZE == 4
    __builtin_ia32_storedqusi512_mask((void *)(size_t)(p + first), __builtin_ia32_compresssi512_mask(w, w, BITS(near)), (1 << count) - 1);
#else
    int low = __builtin_popcount(BITS(near) & 255);
    __builtin_ia32_storedqudi512_mask((void *)(size_t)(p + first), __builtin_ia32_compressdi512_mask(w.lo, w.lo, BITS(near)), (1 << low) - 1);
    __builtin_ia32_storedqudi512_mask((void *)(size_t)(p + first + low), __builtin_ia32_compressdi512_mask(w.hi, w.hi, BITS(near) >> 8), (1 << count - low) - 1);
#endif
    m &= ~near;
  }
#endif
`
}

// scatter goes through memory, which is quicker than AVX-512's instruction on AMD's processors.
func (m movers) scatter() string {
	return m.define("each", "INDICES at, ", `  union { VECTOR all; ELEMENT one[LANES]; } values = {v};
  union { INDICES all; INDEX one[LANES]; } places = {at};
  #pragma nounroll
  for (int left = BITS(m); left != 0; left &= left - 1) p[places.one[__builtin_ctz(left)]] = values.one[__builtin_ctz(left)];`)
}

// gather reads a narrow element as a part of the aligned word around it.
func (m movers) gather() string {
	size := m.elem.Size()
	wordBytes := max(size, 4)
	builtin := map[[2]int]string{{4, 4}: "siv16si", {4, 8}: "div16si", {8, 4}: "siv8di", {8, 8}: "div8di"}[[2]int{wordBytes, m.index.Size()}]
	if builtin == "siv16si" && m.lanes == 8 {
		builtin = "3siv8si"
	}
	gather := func(base string, scale int) string {
		return m.eachRegister(max(wordBytes, m.index.Size()), fmt.Sprintf("w.PART = __builtin_ia32_gather%s(w.PART, (void *)(%s), at.PART, BITS(m) >> FIRST, %d);", builtin, base, scale))
	}
	native := "  WORDS w = 0;\n" + gather("(size_t)p", size) + "\n  return __builtin_astype(w, VECTOR);"
	if size < wordBytes {
		native = fmt.Sprintf(`  at += (INDEX)((size_t)p %% 4 / SIZE);
  MASK w = 0, shift = (__builtin_convertvector(at, MASK) & 4 / SIZE - 1) * (8 * SIZE);
  at &= (INDEX)(-4 / SIZE);
%s
  return __builtin_astype(__builtin_convertvector(w >> shift, WORDS), VECTOR);`, gather("(size_t)p / 4 * 4", size))
	}
	// A lane that is left out reads what the first active one does.
	return m.define("each", "INDICES at, ", fmt.Sprintf("#if HAS_AVX512\n%s\n#else\n  if (BITS(m) != ALL_LANES) at = %s ? at : (INDICES)at[__builtin_ctz(BITS(m))];\n  return (VECTOR)(%s);\n#endif",
		native, m.resizeMask("m", prim.Bool, m.index), m.eachLane("p[at[#]]", ", ")))
}
