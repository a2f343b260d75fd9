-- | Between arrays of tuples and tuples of arrays. Both are stored alike, so
-- these cost nothing, unless the result of a zip is consumed.

-- | Joins two arrays, element by element.
def zip [n] 'a 'b (as: [n]a) (bs: [n]b) : *[n](a, b) =
  intrinsics.copy (intrinsics.zip2 as bs)

-- | Another name for `zip`.
def zip2 [n] 'a 'b (as: [n]a) (bs: [n]b) : *[n](a, b) =
  intrinsics.copy (intrinsics.zip2 as bs)

-- | Joins three arrays, element by element.
def zip3 [n] 'a 'b 'c (as: [n]a) (bs: [n]b) (cs: [n]c) : *[n](a, b, c) =
  intrinsics.copy (intrinsics.zip3 as bs cs)

-- | Joins four arrays, element by element.
def zip4 [n] 'a 'b 'c 'd (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d) : *[n](a, b, c, d) =
  intrinsics.copy (intrinsics.zip4 as bs cs ds)

-- | Joins five arrays, element by element.
def zip5 [n] 'a 'b 'c 'd 'e (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d) (es: [n]e) : *[n](a, b, c, d, e) =
  intrinsics.copy (intrinsics.zip5 as bs cs ds es)

-- | Undoes `zip`.
def unzip [n] 'a 'b (xs: [n](a, b)) : ([n]a, [n]b) =
  intrinsics.unzip2 xs

-- | Undoes `zip2`.
def unzip2 [n] 'a 'b (xs: [n](a, b)) : ([n]a, [n]b) =
  intrinsics.unzip2 xs

-- | Undoes `zip3`.
def unzip3 [n] 'a 'b 'c (xs: [n](a, b, c)) : ([n]a, [n]b, [n]c) =
  intrinsics.unzip3 xs

-- | Undoes `zip4`.
def unzip4 [n] 'a 'b 'c 'd (xs: [n](a, b, c, d)) : ([n]a, [n]b, [n]c, [n]d) =
  intrinsics.unzip4 xs

-- | Undoes `zip5`.
def unzip5 [n] 'a 'b 'c 'd 'e (xs: [n](a, b, c, d, e)) : ([n]a, [n]b, [n]c, [n]d, [n]e) =
  intrinsics.unzip5 xs
