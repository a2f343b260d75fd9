package imp

// Mentions counts how often each variable is read or assigned.
type Mentions map[Name]int

// MentionsIn counts those in a body, and one more for each variable that a caller sees.
func MentionsIn(body []Stmt, signature ...Decl) Mentions {
	m := Mentions{}
	for _, decl := range signature {
		m[decl.Name]++
	}
	m.Add(body, 1)
	return m
}

// Add counts each mention in a body so many times, which may be negative.
func (m Mentions) Add(body []Stmt, times int) {
	w := Walker{OnUse: func(name Name) { m[name] += times }}
	w.StmtList(body)
}
