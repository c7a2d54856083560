//! The x86-64 System V call of a function whose arguments and result all travel in registers. It spares the
//! classification that libffi repeats on each call.

use super::classify::Bank;

/// What such a call needs to know of its signature.
#[derive(Clone, Copy)]
pub struct Registers {
    /// How many vector registers hold arguments.
    vectors: u8,
    /// Whether each word of the result comes back in a vector register.
    returns_vector: [bool; 2],
}

impl Registers {
    /// Room for the arguments: six integer registers, eight vector registers, and two words of padding.
    pub const FILE: [u64; 16] = [0; 16];

    pub(super) fn new(vectors: usize, result: &[Bank]) -> Self {
        Registers {
            vectors: vectors as u8,
            returns_vector: [0, 1].map(|word| result.get(word) == Some(&Bank::Sse)),
        }
    }

    /// Loads the registers, calls, and gives the words of the result.
    ///
    /// # Safety
    /// The function has the signature that this was made for, and is sound to call with these arguments.
    #[inline(always)]
    pub unsafe fn call(self, address: usize, file: &[u64; 16]) -> [u64; 2] {
        let (rax, rdx, xmm0, xmm1): (u64, u64, u64, u64);
        std::cfg_select! {
            // SAFETY: this is a System V call. Without `nostack` the stack is aligned and has no red zone in
            // use, and all that a callee may change is declared. It ignores registers for which it has no
            // parameter, and a variadic one learns from `al` how many vector registers count.
            all(target_arch = "x86_64", target_pointer_width = "64") => unsafe {
                std::arch::asm!(
                    "call r11",
                    in("r11") address,
                    in("rdi") file[0], in("rsi") file[1], inout("rdx") file[2] => rdx,
                    in("rcx") file[3], in("r8") file[4], in("r9") file[5],
                    inout("xmm0") file[6] => xmm0, inout("xmm1") file[7] => xmm1,
                    in("xmm2") file[8], in("xmm3") file[9], in("xmm4") file[10],
                    in("xmm5") file[11], in("xmm6") file[12], in("xmm7") file[13],
                    inout("rax") u64::from(self.vectors) => rax,
                    clobber_abi("sysv64"),
                );
            }
            _ => {
                (rax, rdx, xmm0, xmm1) = unreachable!("no register is allotted on this host");
            }
        }
        match self.returns_vector {
            [false, vector] => [rax, if vector { xmm0 } else { rdx }],
            [true, vector] => [xmm0, if vector { xmm1 } else { rax }],
        }
    }
}
