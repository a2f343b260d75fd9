package imperative

// Shuffle gives the u32 variable Var the u32 Value of another thread: the one whose
// LocalID is From, an i32. The two are in one subgroup, which is an aligned run of
// SubgroupSize threads. As with a Barrier, all threads of the group must reach it,
// and no device function has one. It orders no access to memory.
//
//ir:variant Stmt
//ir:stage OnDevice Specialised
type Shuffle struct {
	Value Expr
	From  Expr
	Var   Use
}

// SubgroupLane yields the i32 number of the thread in the driver's own subgroup.
//
//ir:variant Expr
//ir:stage Specialised
type SubgroupLane struct{}
