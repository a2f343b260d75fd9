-- ==
-- input {} output { [1u8, 14u8, 72u8, 1u8, 50u8, 27u8, 127u8, 32u8, 92u8, 33u8] }

def main = "\SOH\SO\&H\1\&2\^[\DEL\SP\\\  \!"
