// Kernels' modules and rngscope itself both use this. NVRTC reads it too, so it includes nothing.
#pragma once

namespace rngscope {

// One step of SplitMix64 (Steele, Lea and Flood): a bijection in which every bit affects every other.
constexpr unsigned long long mix(unsigned long long value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

}  // namespace rngscope
