-- Names that nothing mentions.

def parameter (x: i32) = true
--             ^ warning: call it `_x`
def variable = let (a, b) = (true, false) in b
--                  ^ warning: `a` is never used
def function = let f (x: i32) = x in true
--                 ^ warning: `f` is never used
def payload (s: #a i32) = match s case #a n -> true
--                                        ^ warning: `n` is never used
