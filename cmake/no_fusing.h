/* Read before every file under MSVC, whose /fp:precise fused multiply-adds until version 2022. */
#pragma fp_contract(off)
