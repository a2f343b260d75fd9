package clib

import (
	"fmt"
	"slices"
)

const (
	configType  = "struct futhark_context_config *"
	contextType = "struct futhark_context *"
	// The header needs none of OpenCL's, where these are cl_command_queue, cl_mem and cl_program.
	queueType   = "struct _cl_command_queue *"
	bufferType  = "struct _cl_mem *"
	programType = "struct _cl_program *"

	noFixedProgram = "kernels are generated as they are launched; a cache file keeps their binaries"
)

func onConfig(returns, name, body string, params ...string) function {
	return function{returns: returns, name: name, params: slices.Concat([]string{configType + "cfg"}, params), body: body}
}

func setting(name string, number, text any) string {
	return fmt.Sprintf("futhgo_config_set(__func__, (futhgo_id)cfg, %s, %v, %v)", quoted(name), number, text)
}

// refusingConfig returns a function that makes futhark_context_new fail for a reason.
func refusingConfig(returns, name, reason string, params ...string) function {
	f := onConfig(returns, name, unused(params)+setting("refusal", 0, quoted(reason)), params...)
	if f.doc = "Makes futhark_context_new fail: " + reason + "."; returns != "void" {
		f.body += ";\n  return NULL"
	}
	return f
}

func configFunctions(backend string, tunables int) []function {
	const prefix = "futhark_context_config_"
	all := []function{
		{returns: configType, name: prefix + "new", body: "return (" + configType + ")futhgo_config_new(&futhgo_this_program, " + quoted(backend) + ")"},
		onConfig("void", prefix+"free", "futhgo_config_free((futhgo_id)cfg)"),
	}
	for _, name := range []string{"debugging", "profiling", "logging"} {
		all = append(all, onConfig("void", prefix+"set_"+name, setting(name, "flag", "NULL"), "int flag"))
	}
	for _, name := range []string{"cache_file", "device", "platform"} {
		all = append(all, onConfig("void", prefix+"set_"+name, setting(name, 0, "s"), "const char *s"))
	}
	for _, name := range []string{"thread_block_size", "group_size", "grid_size", "num_groups", "tile_size", "threshold"} {
		all = append(all, onConfig("void", prefix+"set_default_"+name, setting("default_"+name, "size", "NULL"), "int size"))
	}
	for _, name := range []string{"default_reg_tile_size", "default_registers", "default_cache", "unified_memory"} {
		hint := onConfig("void", prefix+"set_"+name, "(void)cfg;\n  (void)hint", "int hint")
		hint.doc = "Has no effect."
		all = append(all, hint)
	}
	if backend == "auto" {
		choose := onConfig("void", "futhgo_config_set_backend", setting("backend", 0, "name"), "const char *name")
		choose.doc = `Takes "vulkan", "opencl", "go" or "auto". Only futhgo has this function.`
		all = append(all, choose)
	}
	lookUp := func(name, list string) function {
		return function{returns: "const char *", name: "futhark_get_tuning_param_" + name, params: []string{"int i"},
			body: fmt.Sprintf("return 0 <= i && i < %d ? %s[i] : NULL", tunables, list)}
	}
	return append(all,
		onConfig("void", prefix+"add_build_option", setting("build_option", 0, "opt"), "const char *opt"),
		onConfig("void", prefix+"list_devices", "futhgo_config_list_devices((futhgo_id)cfg, 0)"),
		onConfig("void", prefix+"select_device_interactively", "futhgo_config_list_devices((futhgo_id)cfg, 1)"),
		onConfig("int", prefix+"set_tuning_param", "return futhgo_config_tune((futhgo_id)cfg, param_name, new_value)", "const char *param_name", "size_t new_value"),
		function{returns: "int", name: "futhark_get_tuning_param_count", body: fmt.Sprint("return ", tunables)},
		lookUp("name", "futhgo_tuning_names"),
		lookUp("class", "futhgo_tuning_classes"),
		refusingConfig("const char *", prefix+"get_program", noFixedProgram),
		refusingConfig(programType, "futhark_context_get_program", noFixedProgram),
		refusingConfig("void", prefix+"set_program", noFixedProgram, "const char *program"),
		refusingConfig("void", prefix+"dump_binary_to", noFixedProgram, "const char *path"),
		refusingConfig("void", prefix+"load_binary_from", noFixedProgram, "const char *path"),
		refusingConfig("void", prefix+"set_command_queue", "a context makes its own queue", queueType+"queue"),
	)
}

func contextFunctions() []function {
	const prefix = "futhark_context_"
	context := []string{contextType + "ctx"}
	return []function{
		onConfig(contextType, prefix+"new", "return ("+contextType+")futhgo_context_new(__func__, (futhgo_id)cfg)"),
		{returns: "void", name: prefix + "free", params: context, body: "futhgo_context_free((futhgo_id)ctx)"},
		{returns: "char *", name: prefix + "get_error", params: context, body: "return futhgo_context_error((futhgo_id)ctx)"},
		onContext("int", prefix+"sync", nil, "context_sync"),
		onContext("int", prefix+"clear_caches", nil, "context_clear"),
		onContext("void", prefix+"set_logging_file", []string{"FILE *f"}, "context_log_to", "f"),
		onContext("void", prefix+"pause_profiling", nil, "context_pause", 1),
		onContext("void", prefix+"unpause_profiling", nil, "context_pause", 0),
		onContext("char *", prefix+"report", nil, "context_report"),
		onContext(queueType, prefix+"get_command_queue", nil, "context_queue"),
	}
}
