-- Functions that ignore a size fill types in which it depends on an earlier argument.
-- ==
-- entry: by_lambda by_local by_global by_partial by_module
-- input { [4, 5, 6] } output { [4, 5, 6, 4] }

-- ==
-- entry: in_record
-- input { [4, 5, 6] } output { [4, 5, 6, 4, 4, 5, 6, 4] 9 }

-- ==
-- entry: hidden_result
-- input { [4, 5, 6] } output { [4, 5] }

type^ stage 't = (last: i64) -> [last + 1]t -> [last + 1]t

#[noinline]
def on_prefixes (f: stage i32) (xs: []i32) = f 2 (take (2 + 1) xs) ++ f 0 (take (0 + 1) xs)

def keep _ x = x

module stages : {val keep 't : stage t} = {def keep _ x = x}

entry by_lambda xs = on_prefixes (\_ x -> x) xs
entry by_local xs = let same _ x = x in on_prefixes same xs
entry by_global xs = on_prefixes keep xs
entry by_partial xs = on_prefixes (const id) xs
entry by_module xs = on_prefixes stages.keep xs

type^ plan = {before: stage i32, after: stage i32, cost: (n: i64) -> ([n]i32 -> i32) -> i32}

def idle : plan =
  let skip = \_ x -> x
  let cost _ _ = 9
  in {before = skip, after = skip, cost}

entry in_record xs = (on_prefixes idle.before xs ++ on_prefixes idle.after xs, idle.cost 1 head)

def on_two '^a (f: (n: i64) -> [n]i32 -> a) (xs: []i32) = f 2 (take 2 xs)

entry hidden_result xs = on_two (\_ x -> x) xs
