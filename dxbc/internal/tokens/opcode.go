package tokens

import "strconv"

// Opcode says what an instruction does.
type Opcode uint16

// The opcodes, named as in assembly listings.
const (
	Add Opcode = iota
	And
	Break
	Breakc
	Call
	Callc
	Case
	Continue
	Continuec
	Cut
	Default
	DerivRtx
	DerivRty
	Discard
	Div
	Dp2
	Dp3
	Dp4
	Else
	Emit
	Emitthencut
	Endif
	Endloop
	Endswitch
	Eq
	Exp
	Frc
	Ftoi
	Ftou
	Ge
	Iadd
	If
	Ieq
	Ige
	Ilt
	Imad
	Imax
	Imin
	Imul
	Ine
	Ineg
	Ishl
	Ishr
	Itof
	Label
	Ld
	LdMS
	Log
	Loop
	Lt
	Mad
	Min
	Max
	Customdata
	Mov
	Movc
	Mul
	Ne
	Nop
	Not
	Or
	Resinfo
	Ret
	Retc
	RoundNe
	RoundNi
	RoundPi
	RoundZ
	Rsq
	Sample
	SampleC
	SampleCLz
	SampleL
	SampleD
	SampleB
	Sqrt
	Switch
	Sincos
	Udiv
	Ult
	Uge
	Umul
	Umad
	Umax
	Umin
	Ushr
	Utof
	Xor
	DclResource
	DclConstantbuffer
	DclSampler
	DclIndexrange
	DclOutputtopology
	DclInputprimitive
	DclMaxout
	DclInput
	DclInputSgv
	DclInputSiv
	DclInputPS
	DclInputPSSgv
	DclInputPSSiv
	DclOutput
	DclOutputSgv
	DclOutputSiv
	DclTemps
	DclIndexabletemp
	DclGlobalflags
	_
	Lod
	Gather4
	Samplepos
	Sampleinfo
	_
	HSDecls
	HSControlPointPhase
	HSForkPhase
	HSJoinPhase
	EmitStream
	CutStream
	EmitthencutStream
	Fcall
	Bufinfo
	DerivRtxCoarse
	DerivRtxFine
	DerivRtyCoarse
	DerivRtyFine
	Gather4C
	Gather4Po
	Gather4PoC
	Rcp
	F32tof16
	F16tof32
	Uaddc
	Usubb
	Countbits
	FirstbitHi
	FirstbitLo
	FirstbitShi
	Ubfe
	Ibfe
	Bfi
	Bfrev
	Swapc
	DclStream
	DclFunctionBody
	DclFunctionTable
	DclInterface
	DclInputControlPointCount
	DclOutputControlPointCount
	DclTessellatorDomain
	DclTessellatorPartitioning
	DclTessellatorOutputPrimitive
	DclHSMaxTessfactor
	DclHSForkPhaseInstanceCount
	DclHSJoinPhaseInstanceCount
	DclThreadGroup
	DclUAVTyped
	DclUAVRaw
	DclUAVStructured
	DclTGSMRaw
	DclTGSMStructured
	DclResourceRaw
	DclResourceStructured
	LdUAVTyped
	StoreUAVTyped
	LdRaw
	StoreRaw
	LdStructured
	StoreStructured
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicCmpStore
	AtomicIadd
	AtomicImax
	AtomicImin
	AtomicUmax
	AtomicUmin
	ImmAtomicAlloc
	ImmAtomicConsume
	ImmAtomicIadd
	ImmAtomicAnd
	ImmAtomicOr
	ImmAtomicXor
	ImmAtomicExch
	ImmAtomicCmpExch
	ImmAtomicImax
	ImmAtomicImin
	ImmAtomicUmax
	ImmAtomicUmin
	Sync
	Dadd
	Dmax
	Dmin
	Dmul
	Deq
	Dge
	Dlt
	Dne
	Dmov
	Dmovc
	Dtof
	Ftod
	EvalSnapped
	EvalSampleIndex
	EvalCentroid
	DclGsinstances
	Abort
	DebugBreak
	_
	Ddiv
	Dfma
	Drcp
	Msad
	Dtoi
	Dtou
	Itod
	Utod
	_
	Gather4S
	Gather4CS
	Gather4PoS
	Gather4PoCS
	LdS
	LdMSS
	LdUAVTypedS
	LdRawS
	LdStructuredS
	SampleLS
	SampleCLzS
	SampleClS
	SampleBClS
	SampleDClS
	SampleCClS
	CheckAccessFullyMapped
	// OpcodeCount is above every opcode.
	OpcodeCount
)

// Shape says how many operands an instruction has. Its destinations come first.
type Shape struct {
	Name                  string
	Destinations, Sources uint8
}

// Shapes is by opcode. A reserved one has no name.
var Shapes = [OpcodeCount]Shape{
	Add: {"add", 1, 2}, And: {"and", 1, 2}, Break: {"break", 0, 0}, Breakc: {"breakc", 0, 1}, Call: {"call", 0, 1},
	Callc: {"callc", 0, 2}, Case: {"case", 0, 1}, Continue: {"continue", 0, 0}, Continuec: {"continuec", 0, 1},
	Cut: {"cut", 0, 0}, Default: {"default", 0, 0}, DerivRtx: {"deriv_rtx", 1, 1}, DerivRty: {"deriv_rty", 1, 1},
	Discard: {"discard", 0, 1}, Div: {"div", 1, 2}, Dp2: {"dp2", 1, 2}, Dp3: {"dp3", 1, 2}, Dp4: {"dp4", 1, 2},
	Else: {"else", 0, 0}, Emit: {"emit", 0, 0}, Emitthencut: {"emitthencut", 0, 0}, Endif: {"endif", 0, 0},
	Endloop: {"endloop", 0, 0}, Endswitch: {"endswitch", 0, 0}, Eq: {"eq", 1, 2}, Exp: {"exp", 1, 1}, Frc: {"frc", 1, 1},
	Ftoi: {"ftoi", 1, 1}, Ftou: {"ftou", 1, 1}, Ge: {"ge", 1, 2}, Iadd: {"iadd", 1, 2}, If: {"if", 0, 1},
	Ieq: {"ieq", 1, 2}, Ige: {"ige", 1, 2}, Ilt: {"ilt", 1, 2}, Imad: {"imad", 1, 3}, Imax: {"imax", 1, 2},
	Imin: {"imin", 1, 2}, Imul: {"imul", 2, 2}, Ine: {"ine", 1, 2}, Ineg: {"ineg", 1, 1}, Ishl: {"ishl", 1, 2},
	Ishr: {"ishr", 1, 2}, Itof: {"itof", 1, 1}, Label: {"label", 0, 1}, Ld: {"ld", 1, 2}, LdMS: {"ld_ms", 1, 3},
	Log: {"log", 1, 1}, Loop: {"loop", 0, 0}, Lt: {"lt", 1, 2}, Mad: {"mad", 1, 3}, Min: {"min", 1, 2}, Max: {"max", 1, 2},
	Customdata: {"customdata", 0, 0}, Mov: {"mov", 1, 1}, Movc: {"movc", 1, 3}, Mul: {"mul", 1, 2}, Ne: {"ne", 1, 2},
	Nop: {"nop", 0, 0}, Not: {"not", 1, 1}, Or: {"or", 1, 2}, Resinfo: {"resinfo", 1, 2}, Ret: {"ret", 0, 0},
	Retc: {"retc", 0, 1}, RoundNe: {"round_ne", 1, 1}, RoundNi: {"round_ni", 1, 1}, RoundPi: {"round_pi", 1, 1},
	RoundZ: {"round_z", 1, 1}, Rsq: {"rsq", 1, 1}, Sample: {"sample", 1, 3}, SampleC: {"sample_c", 1, 4},
	SampleCLz: {"sample_c_lz", 1, 4}, SampleL: {"sample_l", 1, 4}, SampleD: {"sample_d", 1, 5},
	SampleB: {"sample_b", 1, 4}, Sqrt: {"sqrt", 1, 1}, Switch: {"switch", 0, 1}, Sincos: {"sincos", 2, 1},
	Udiv: {"udiv", 2, 2}, Ult: {"ult", 1, 2}, Uge: {"uge", 1, 2}, Umul: {"umul", 2, 2}, Umad: {"umad", 1, 3},
	Umax: {"umax", 1, 2}, Umin: {"umin", 1, 2}, Ushr: {"ushr", 1, 2}, Utof: {"utof", 1, 1}, Xor: {"xor", 1, 2},
	DclResource: {"dcl_resource", 0, 1}, DclConstantbuffer: {"dcl_constantbuffer", 0, 1},
	DclSampler: {"dcl_sampler", 0, 1}, DclIndexrange: {"dcl_indexrange", 0, 1},
	DclOutputtopology: {"dcl_outputtopology", 0, 0}, DclInputprimitive: {"dcl_inputprimitive", 0, 0},
	DclMaxout: {"dcl_maxout", 0, 0}, DclInput: {"dcl_input", 0, 1}, DclInputSgv: {"dcl_input_sgv", 0, 1},
	DclInputSiv: {"dcl_input_siv", 0, 1}, DclInputPS: {"dcl_input_ps", 0, 1}, DclInputPSSgv: {"dcl_input_ps_sgv", 0, 1},
	DclInputPSSiv: {"dcl_input_ps_siv", 0, 1}, DclOutput: {"dcl_output", 0, 1}, DclOutputSgv: {"dcl_output_sgv", 0, 1},
	DclOutputSiv: {"dcl_output_siv", 0, 1}, DclTemps: {"dcl_temps", 0, 0}, DclIndexabletemp: {"dcl_indexabletemp", 0, 0},
	DclGlobalflags: {"dcl_globalflags", 0, 0}, Lod: {"lod", 1, 3}, Gather4: {"gather4", 1, 3},
	Samplepos: {"samplepos", 1, 2}, Sampleinfo: {"sampleinfo", 1, 1}, HSDecls: {"hs_decls", 0, 0},
	HSControlPointPhase: {"hs_control_point_phase", 0, 0}, HSForkPhase: {"hs_fork_phase", 0, 0},
	HSJoinPhase: {"hs_join_phase", 0, 0}, EmitStream: {"emit_stream", 0, 1}, CutStream: {"cut_stream", 0, 1},
	EmitthencutStream: {"emitthencut_stream", 0, 1}, Fcall: {"fcall", 0, 0}, Bufinfo: {"bufinfo", 1, 1},
	DerivRtxCoarse: {"deriv_rtx_coarse", 1, 1}, DerivRtxFine: {"deriv_rtx_fine", 1, 1},
	DerivRtyCoarse: {"deriv_rty_coarse", 1, 1}, DerivRtyFine: {"deriv_rty_fine", 1, 1}, Gather4C: {"gather4_c", 1, 4},
	Gather4Po: {"gather4_po", 1, 4}, Gather4PoC: {"gather4_po_c", 1, 5}, Rcp: {"rcp", 1, 1}, F32tof16: {"f32tof16", 1, 1},
	F16tof32: {"f16tof32", 1, 1}, Uaddc: {"uaddc", 2, 2}, Usubb: {"usubb", 2, 2}, Countbits: {"countbits", 1, 1},
	FirstbitHi: {"firstbit_hi", 1, 1}, FirstbitLo: {"firstbit_lo", 1, 1}, FirstbitShi: {"firstbit_shi", 1, 1},
	Ubfe: {"ubfe", 1, 3}, Ibfe: {"ibfe", 1, 3}, Bfi: {"bfi", 1, 4}, Bfrev: {"bfrev", 1, 1}, Swapc: {"swapc", 2, 3},
	DclStream: {"dcl_stream", 0, 1}, DclFunctionBody: {"dcl_function_body", 0, 0},
	DclFunctionTable: {"dcl_function_table", 0, 0}, DclInterface: {"dcl_interface", 0, 0},
	DclInputControlPointCount:     {"dcl_input_control_point_count", 0, 0},
	DclOutputControlPointCount:    {"dcl_output_control_point_count", 0, 0},
	DclTessellatorDomain:          {"dcl_tessellator_domain", 0, 0},
	DclTessellatorPartitioning:    {"dcl_tessellator_partitioning", 0, 0},
	DclTessellatorOutputPrimitive: {"dcl_tessellator_output_primitive", 0, 0},
	DclHSMaxTessfactor:            {"dcl_hs_max_tessfactor", 0, 0},
	DclHSForkPhaseInstanceCount:   {"dcl_hs_fork_phase_instance_count", 0, 0},
	DclHSJoinPhaseInstanceCount:   {"dcl_hs_join_phase_instance_count", 0, 0}, DclThreadGroup: {"dcl_thread_group", 0, 0},
	DclUAVTyped: {"dcl_uav_typed", 0, 1}, DclUAVRaw: {"dcl_uav_raw", 0, 1}, DclUAVStructured: {"dcl_uav_structured", 0, 1},
	DclTGSMRaw: {"dcl_tgsm_raw", 0, 1}, DclTGSMStructured: {"dcl_tgsm_structured", 0, 1},
	DclResourceRaw: {"dcl_resource_raw", 0, 1}, DclResourceStructured: {"dcl_resource_structured", 0, 1},
	LdUAVTyped: {"ld_uav_typed", 1, 2}, StoreUAVTyped: {"store_uav_typed", 1, 2}, LdRaw: {"ld_raw", 1, 2},
	StoreRaw: {"store_raw", 1, 2}, LdStructured: {"ld_structured", 1, 3}, StoreStructured: {"store_structured", 1, 3},
	AtomicAnd: {"atomic_and", 1, 2}, AtomicOr: {"atomic_or", 1, 2}, AtomicXor: {"atomic_xor", 1, 2},
	AtomicCmpStore: {"atomic_cmp_store", 1, 3}, AtomicIadd: {"atomic_iadd", 1, 2}, AtomicImax: {"atomic_imax", 1, 2},
	AtomicImin: {"atomic_imin", 1, 2}, AtomicUmax: {"atomic_umax", 1, 2}, AtomicUmin: {"atomic_umin", 1, 2},
	ImmAtomicAlloc: {"imm_atomic_alloc", 2, 0}, ImmAtomicConsume: {"imm_atomic_consume", 2, 0},
	ImmAtomicIadd: {"imm_atomic_iadd", 2, 2}, ImmAtomicAnd: {"imm_atomic_and", 2, 2}, ImmAtomicOr: {"imm_atomic_or", 2, 2},
	ImmAtomicXor: {"imm_atomic_xor", 2, 2}, ImmAtomicExch: {"imm_atomic_exch", 2, 2},
	ImmAtomicCmpExch: {"imm_atomic_cmp_exch", 2, 3}, ImmAtomicImax: {"imm_atomic_imax", 2, 2},
	ImmAtomicImin: {"imm_atomic_imin", 2, 2}, ImmAtomicUmax: {"imm_atomic_umax", 2, 2},
	ImmAtomicUmin: {"imm_atomic_umin", 2, 2}, Sync: {"sync", 0, 0}, Dadd: {"dadd", 1, 2}, Dmax: {"dmax", 1, 2},
	Dmin: {"dmin", 1, 2}, Dmul: {"dmul", 1, 2}, Deq: {"deq", 1, 2}, Dge: {"dge", 1, 2}, Dlt: {"dlt", 1, 2},
	Dne: {"dne", 1, 2}, Dmov: {"dmov", 1, 1}, Dmovc: {"dmovc", 1, 3}, Dtof: {"dtof", 1, 1}, Ftod: {"ftod", 1, 1},
	EvalSnapped: {"eval_snapped", 1, 2}, EvalSampleIndex: {"eval_sample_index", 1, 2},
	EvalCentroid: {"eval_centroid", 1, 1}, DclGsinstances: {"dcl_gsinstances", 0, 0}, Abort: {"abort", 0, 0},
	DebugBreak: {"debug_break", 0, 0}, Ddiv: {"ddiv", 1, 2}, Dfma: {"dfma", 1, 3}, Drcp: {"drcp", 1, 1},
	Msad: {"msad", 1, 3}, Dtoi: {"dtoi", 1, 1}, Dtou: {"dtou", 1, 1}, Itod: {"itod", 1, 1}, Utod: {"utod", 1, 1},
	Gather4S: {"gather4_s", 2, 3}, Gather4CS: {"gather4_c_s", 2, 4}, Gather4PoS: {"gather4_po_s", 2, 4},
	Gather4PoCS: {"gather4_po_c_s", 2, 5}, LdS: {"ld_s", 2, 2}, LdMSS: {"ld_ms_s", 2, 3},
	LdUAVTypedS: {"ld_uav_typed_s", 2, 2}, LdRawS: {"ld_raw_s", 2, 2}, LdStructuredS: {"ld_structured_s", 2, 3},
	SampleLS: {"sample_l_s", 2, 4}, SampleCLzS: {"sample_c_lz_s", 2, 4}, SampleClS: {"sample_cl_s", 2, 4},
	SampleBClS: {"sample_b_cl_s", 2, 5}, SampleDClS: {"sample_d_cl_s", 2, 6}, SampleCClS: {"sample_c_cl_s", 2, 5},
	CheckAccessFullyMapped: {"check_access_fully_mapped", 1, 1},
}

func (op Opcode) String() string {
	if op < OpcodeCount && Shapes[op].Name != "" {
		return Shapes[op].Name
	}
	return "opcode " + strconv.Itoa(int(op))
}
