package clib

// These are the objects of Futhark's manifest. A string is the name of a C function, unless
// its key says otherwise.

type manifest struct {
	Backend     string                   `json:"backend"`
	Version     string                   `json:"version"`
	EntryPoints map[string]manifestEntry `json:"entry_points"`
	Types       map[string]manifestType  `json:"types"`
}

type manifestEntry struct {
	Function     string          `json:"cfun"`
	Inputs       []manifestInput `json:"inputs"`
	Output       manifestPort    `json:"output"`
	TuningParams []string        `json:"tuning_params"`
	Attributes   []string        `json:"attributes"`
	Doc          string          `json:"doc,omitempty"`
}

type manifestPort struct {
	Type   string `json:"type"`
	Unique bool   `json:"unique"`
}

type manifestInput struct {
	Name string `json:"name"`
	manifestPort
}

type manifestType struct {
	Kind  string `json:"kind"`
	CType string `json:"ctype"`
	manifestElements
	Ops         map[string]string `json:"ops"`
	Record      *manifestRecord   `json:"record,omitempty"`
	Sum         *manifestSum      `json:"sum,omitempty"`
	RecordArray *manifestArray    `json:"record_array,omitempty"`
	OpaqueArray *manifestArray    `json:"opaque_array,omitempty"`
}

type manifestElements struct {
	Rank     int    `json:"rank,omitempty"`
	ElemType string `json:"elemtype,omitempty"`
}

type manifestRecord struct {
	New    string          `json:"new"`
	Fields []manifestField `json:"fields"`
}

type manifestField struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Project string `json:"project"`
}

type manifestSum struct {
	Variant  string            `json:"variant"`
	Variants []manifestVariant `json:"variants"`
}

type manifestVariant struct {
	Name      string   `json:"name"`
	Construct string   `json:"construct"`
	Destruct  string   `json:"destruct"`
	Payload   []string `json:"payload"`
}

type manifestArray struct {
	manifestElements
	Index  string          `json:"index"`
	Shape  string          `json:"shape"`
	New    string          `json:"new"`
	Set    string          `json:"set"`
	Zip    string          `json:"zip,omitempty"`
	Fields []manifestField `json:"fields,omitempty"`
}
