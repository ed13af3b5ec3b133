// Declarations only: enough of Metal for clang to type-check what SPIRV-Cross writes.
typedef unsigned uint;
typedef unsigned short ushort;
typedef unsigned long size_t;
typedef float half;

// Vectors, arrays and matrices.
template<class T, int N> using vec = T __attribute__((ext_vector_type(N)));
template<class T, int N> struct packed {
    T v[N];
    packed();
    packed(vec<T, N>);
    operator vec<T, N>() const;
    T &operator[](int);
    const T &operator[](int) const;
};
#define VECTOR(name, T, N) typedef T name##N __attribute__((ext_vector_type(N))); typedef packed<T, N> packed_##name##N;
#define VECTORS(name, T) VECTOR(name, T, 2) VECTOR(name, T, 3) VECTOR(name, T, 4)
VECTORS(float, float) VECTORS(int, int) VECTORS(uint, uint) VECTORS(bool, int) VECTORS(half, float) VECTORS(short, short)
template<class R, class... A> R construct(A...);
template<class R, class A> R as_type(A);

template<class T, size_t N> struct spvUnsafeArray {
    T e[N];
    T &operator[](size_t);
    const T &operator[](size_t) const;
};

template<int C, int R> struct mat {
    vec<float, R> c[C];
    mat();
    template<class... A> explicit mat(A...);
    vec<float, R> &operator[](int);
    const vec<float, R> &operator[](int) const;
};
template<int C, int R> vec<float, R> operator*(mat<C, R>, vec<float, C>);
template<int C, int R> vec<float, C> operator*(vec<float, R>, mat<C, R>);
template<int C, int R, int K> mat<K, R> operator*(mat<C, R>, mat<K, C>);
template<int C, int R> mat<C, R> operator*(mat<C, R>, float);
template<int C> vec<float, C> &operator*=(vec<float, C> &, mat<C, C>);
template<int C, int R> mat<R, C> transpose(mat<C, R>);
template<int C> float determinant(mat<C, C>);
#define MATRIX(c, r) typedef mat<c, r> float##c##x##r;
MATRIX(2, 2) MATRIX(2, 3) MATRIX(3, 2) MATRIX(3, 3) MATRIX(3, 4) MATRIX(4, 3) MATRIX(4, 4)

namespace metal {
template<class T> struct is_integral { static const bool value = true; };
template<bool B, class T = void> struct enable_if { typedef T type; };
template<bool B, class T = void> using enable_if_t = T;

// Functions of one, two and three arguments.
#define F1(f) template<class T> T f(T);
#define F2(f) template<class T> T f(T, T); float f(float, float);
#define F3(f) template<class T> T f(T, T, T); float f(float, float, float);
F1(abs) F1(sqrt) F1(rsqrt) F1(exp) F1(exp2) F1(log) F1(log2) F1(fract) F1(floor) F1(ceil) F1(round) F1(sin) F1(cos)
F1(dfdx) F1(dfdy) F1(fwidth) F1(ctz) F1(popcount) F1(normalize)
F2(min) F2(max) F2(cross) F2(powr) F2(pow) F2(step) F2(reflect) F2(fmod)
F3(clamp) F3(mix) F3(smoothstep)
namespace fast { F1(normalize) F2(min) F2(max) F3(clamp) }
float sign(float); float2 sign(float2); float3 sign(float3); float4 sign(float4);
template<class T> float dot(T, T);
template<class T> float distance(T, T);
template<class T> float length(T);
template<class T, class B> T select(T, T, B);
template<class T> bool any(T);
template<class T> bool all(T);
uint pack_float_to_snorm2x16(float2);
float2 unpack_snorm2x16_to_float(uint);
uint pack_float_to_unorm2x16(float2);
float2 unpack_unorm2x16_to_float(uint);
float4 unpack_unorm4x8_to_float(uint);
void discard_fragment();

// Atomics and barriers.
struct atomic_uint { uint v; };
enum memory_order { memory_order_relaxed };
enum class mem_flags { mem_threadgroup };
void threadgroup_barrier(mem_flags);
#define ATOMIC(f) uint atomic_##f##_explicit(atomic_uint *, uint, memory_order);
ATOMIC(fetch_add) ATOMIC(fetch_max) ATOMIC(fetch_or) ATOMIC(exchange)
bool atomic_compare_exchange_weak_explicit(atomic_uint *, uint *, uint, memory_order, memory_order);

// Textures.
struct sampler {};
struct level { level(float); };
struct gradient2d { gradient2d(float2, float2); };
#define TEXTURE(name) template<class E> struct name { \
    template<class... X> vec<E, 4> read(X...) const; \
    template<class... X> vec<E, 4> sample(X...) const; \
    uint get_width(uint = 0) const; \
    uint get_num_mip_levels() const; \
    uint get_array_size() const; \
    uint get_height(uint = 0) const; \
};
TEXTURE(texture2d) TEXTURE(texture2d_ms) TEXTURE(texture2d_array) TEXTURE(texture2d_ms_array) TEXTURE(texture_buffer)
}

// Keywords that C++ lacks.
#define constant const
#define device
#define thread
#define threadgroup
#define kernel
#define vertex
#define fragment
#define is_function_constant_defined(x) true
