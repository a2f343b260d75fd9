// Package storage says what memory a statement needs, and of what kind it is. Kernel
// extraction asks it what may go into a kernel, and allocation then keeps to the same
// answers. It also has the walks over bodies that those passes share.
package storage
