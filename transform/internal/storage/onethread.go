package storage

// OneThread is the attribute, which no source can spell, of a branch of the host
// that becomes a kernel of one thread. Unlike a SegMap, it updates arrays in place.
//
// Its condition is true. The first arm allocates nothing, and yields only
// certificates and arrays from outside that it has updated. The second is empty,
// and yields those arrays as they were. So to the passes on memory it is host code.
const OneThread = "one thread"
