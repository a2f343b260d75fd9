package opencl

// Handle returns the cl_command_queue, for backend.Native.
func (d *device) Handle() uintptr { return d.queue.Handle() }

// Handle returns the cl_mem, for backend.Native.
func (b *buffer) Handle() uintptr { return uintptr(b.memory) }
