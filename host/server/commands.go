package server

import "strings"

type command struct {
	// usage names the arguments. The last may end in "...", and then stands for any number.
	usage string
	run   func(s *server, args []string) error
}

func (c command) admits(count int) bool {
	named := len(strings.Fields(c.usage))
	return count == named || strings.HasSuffix(c.usage, "...") && count >= named-1
}

func commands() map[string]command {
	return map[string]command{
		"entry_points": {"", (*server).listEntries},
		"inputs":       {"ENTRY", (*server).inputs},
		"output":       {"ENTRY", (*server).output},
		"outputs":      {"ENTRY", (*server).outputs},
		"attributes":   {"ENTRY", (*server).attributes},
		"call":         {"ENTRY VARIABLE...", (*server).call},

		"restore": {"FILE VARIABLE-AND-TYPE...", (*server).restore},
		"store":   {"FILE VARIABLE...", (*server).store},
		"free":    {"VARIABLE...", (*server).free},
		"rename":  {"OLD NEW", (*server).rename},
		"type":    {"VARIABLE", (*server).typeOf},

		"types":    {"", (*server).listTypes},
		"kind":     {"TYPE", (*server).kind},
		"rank":     {"TYPE", (*server).rank},
		"elemtype": {"TYPE", (*server).elemType},
		"fields":   {"TYPE", (*server).fields},
		"variants": {"TYPE", (*server).variants},

		"new_array": {"NEW TYPE SIZES-AND-ELEMENTS...", (*server).newArray},
		"set":       {"ARRAY ELEMENT INDEX...", (*server).set},
		"shape":     {"ARRAY", (*server).shape},
		"index":     {"NEW ARRAY INDEX...", (*server).index},

		"new":       {"NEW TYPE FIELD...", (*server).newRecord},
		"project":   {"NEW RECORD FIELD", (*server).project},
		"zip":       {"NEW TYPE ARRAY...", (*server).zip},
		"unzip":     {"ARRAY NEW...", (*server).unzip},
		"construct": {"NEW TYPE VARIANT PAYLOAD...", (*server).construct},
		"destruct":  {"SUM NEW...", (*server).destruct},
		"variant":   {"SUM", (*server).variant},

		"tuning_params":      {"ENTRY", (*server).tuningParams},
		"tuning_param_class": {"PARAMETER", (*server).tuningParamClass},
		"set_tuning_param":   {"PARAMETER VALUE", (*server).setTuningParam},
		"pause_profiling":    {"", (*server).pauseProfiling},
		"unpause_profiling":  {"", (*server).unpauseProfiling},
		"report":             {"", (*server).report},
		"clear":              {"", (*server).clear},
	}
}
