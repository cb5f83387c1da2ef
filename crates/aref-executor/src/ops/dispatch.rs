//! Which code runs which op. An op that is not listed here is not supported.

use aref_dialects::{arith, cf, func, gluon, gpu, llvm, nvws, scf, tt, ttg, ttng, ub};

use super::{Flow, Interpreter};
use crate::error::{Result, Trap};
use crate::plan::Kind;
use crate::sync::{Queue, Side, Task};
use crate::value::Tensor;

impl Interpreter<'_, '_> {
    pub(super) fn dispatch(&mut self, kind: Kind) -> Result<Flow> {
        let m = self.m;
        match kind {
            Kind::Scf(op) => return self.scf(op),
            Kind::Cf(op) => return self.cf(op),
            Kind::Tt(op) => return self.tt(op),
            Kind::Ttg(op) => return self.ttg(op),
            Kind::Ttng(op) => return self.ttng(op),
            Kind::Nvws(op) => return self.nvws(op),
            Kind::Func(func::AnyOp::Call(_)) => return self.call(),
            Kind::Func(func::AnyOp::Return(_)) => return Ok(self.return_from_call()),
            Kind::Elementwise => self.elementwise(),
            Kind::Arith(arith::AnyOp::Constant(op)) => self.constant(op.value(m)),
            Kind::Arith(op) => self.float_conversion(op),
            Kind::Gluon(gluon::AnyOp::SetAutoLayout(op)) => self.pass_on(op.src(m)),
            Kind::Gpu(gpu::AnyOp::Barrier(_)) => Ok(()),
            Kind::Llvm(llvm::AnyOp::IntrAssume(op)) => self.assume(op.cond(m)),
            Kind::Ub(ub::AnyOp::Poison(_)) => self.poison(),
            Kind::Ub(ub::AnyOp::Unreachable(_)) => Err(Trap::fault("unreachable code is reached")),
            _ => Err(self.unsupported()),
        }?;
        Ok(Flow::Next)
    }

    fn scf(&mut self, op: scf::AnyOp) -> Result<Flow> {
        use scf::AnyOp::*;
        let m = self.m;
        match op {
            For(op) => self.start_for(op),
            If(op) => self.branch(op),
            While(op) => Ok(self.enter(op.before(m), op.inits(m))),
            Condition(op) => self.condition(op),
            Yield(op) => self.yield_values(op.values(m)),
            IndexSwitch(op) => self.index_switch(op),
            ExecuteRegion(op) => self.enter_region(op.region(m)),
            Parallel(_) | Forall(_) => self.start_parallel(),
            Reduce(_) | ForallInParallel(_) => self.end_parallel_trip(),
            ReduceReturn(_) => Ok(self.end_region()),
            _ => Err(self.unsupported()),
        }
    }

    fn cf(&mut self, op: cf::AnyOp) -> Result<Flow> {
        use cf::AnyOp::*;
        let m = self.m;
        match op {
            Br(_) => Ok(self.jump(0)),
            CondBr(op) => Ok(self.jump(usize::from(!self.holds(op.condition(m))?))),
            Switch(op) => self.switch(op),
            Assert(op) => self.assert(op.arg(m), op.msg(m)).map(|()| Flow::Next),
            _ => Err(self.unsupported()),
        }
    }

    fn tt(&mut self, op: tt::AnyOp) -> Result<Flow> {
        use tt::AnyOp::*;
        let m = self.m;
        match op {
            Call(_) => return self.call(),
            Return(_) => return Ok(self.return_from_call()),
            ReduceReturn(_) | ScanReturn(_) | MapElementwiseReturn(_) => {
                return Ok(self.end_region());
            }
            AtomicPoll(op) => return self.atomic_poll(op),

            GetProgramId(op) => self.give(Tensor::int(self.cta.ids[op.axis(m) as usize].into())),
            GetNumPrograms(op) => {
                self.give(Tensor::int(self.cta.grid.size[op.axis(m) as usize].into()))
            }
            GridDependencyWait(_) | GridDependencyLaunchDependents(_) => Ok(()),
            Print(op) => self.print(op),
            Assert(op) => self.assert(op.condition(m), op.message(m)),

            MakeRange(op) => self.give(Tensor::from(Vec::from_iter(op.start(m)..op.end(m)))),
            Splat(op) => self.pass_on(op.src(m)),
            Unsplat(op) => self.pass_on(op.src(m)),
            ExpandDims(op) => self.pass_on(op.src(m)),
            Reshape(op) => self.pass_on(op.src(m)),
            Broadcast(op) => self.broadcast(op),
            Trans(op) => self.transpose(op),
            Cat(op) => self.cat(op),
            Join(op) => self.join_pairs(op),
            Split(op) => self.split_pairs(op),
            Gather(op) => self.gather(op),
            Histogram(op) => self.histogram(op),
            Reduce(op) => self.reduce(op),
            Scan(op) => self.scan(op),
            MapElementwise(op) => self.map_elementwise(op),

            IntToPtr(op) => self.pass_on(op.src(m)),
            PtrToInt(op) => self.pass_on(op.src(m)),
            Bitcast(op) => self.bitcast(op.src(m)),
            FpToFp(op) => self.fp_to_fp(op),
            Clampf(op) => self.clamp(op),
            ExternElementwise(op) => self.libdevice(op),
            Dot(op) => self.dot(op),
            DotScaled(op) => self.dot_scaled(op),

            Addptr(op) => self.add_pointer(op),
            MakeTensorPtr(op) => self.make_block_pointer(op),
            Advance(op) => self.advance(op),
            Load(op) => self.load(op),
            Store(op) => self.store(op),
            AtomicLoad(op) => self.poll(op.ptr(m), op.mask(m), None),
            AtomicStore(op) => self.store_through(op.ptr(m), op.value(m), op.mask(m)),
            AtomicRmw(op) => self.atomic_rmw(op),
            AtomicCas(op) => self.atomic_cas(op),

            MakeTensorDescriptor(op) => self.make_descriptor(op),
            DescriptorLoad(_) | DescriptorGather(_) => {
                self.descriptor_load(self.current(tt::DescriptorLoadLike::of)?)
            }
            DescriptorStore(_) | DescriptorReduce(_) | DescriptorScatter(_) => {
                self.descriptor_store(self.current(tt::DescriptorStoreLike::of)?)
            }
            _ => Err(self.unsupported()),
        }?;
        Ok(Flow::Next)
    }

    fn ttg(&mut self, op: ttg::AnyOp) -> Result<Flow> {
        use ttg::AnyOp::*;
        let m = self.m;
        match op {
            WarpSpecialize(op) => return self.warp_specialize(op),
            Mask(op) => return self.mask(op),
            MaskReturn(op) => return self.yield_values(op.result(m)),
            WarpYield(_) | WarpReturn(_) => return Ok(self.end_region()),

            ConvertLayout(op) => self.pass_on(op.src(m)),
            Fp4ToFp(op) => self.fp4_to_fp(op),
            PredicateStage(op) => self.predicate_stage(op),
            // A partition is one thread here.
            Barrier(_) | LocalBarrier(_) => Ok(()),
            GlobalScratchAlloc(_) => self.scratch_address(),

            LocalAlloc(op) => self.allocate(op.src(m)),
            // It emits no code, and Triton keeps a buffer until its last use.
            LocalDealloc(_) => Ok(()),
            LocalLoad(op) => self.load_local(op.src(m)),
            LocalStore(op) => self.store_local(op.src(m), op.dst(m)),
            LocalGather(op) => self.local_gather(op),
            LocalScatter(op) => self.local_scatter(op),
            LocalAtomicScatterRmw(op) => self.local_atomic(op),
            MemdescIndex(op) => {
                self.derive_view(op.src(m), |this, view| view.index(this.int(op.index(m))?))
            }
            MemdescSubview(op) => self.derive_view(op.src(m), |this, view| {
                this.slice(view, &this.ints(op.offsets(m))?)
            }),
            MemdescSubslice(op) => {
                self.derive_view(op.src(m), |this, view| this.slice(view, op.offsets(m)))
            }
            MemdescTrans(op) => {
                self.derive_view(op.src(m), |_, view| Ok(view.permuted(op.order(m))))
            }
            MemdescReshape(op) => self.derive_view(op.src(m), |this, view| {
                Ok(view.reshaped(&this.shape(this.result())))
            }),
            MemdescReinterpret(op) => self.derive_view(op.src(m), Self::reinterpret),

            AsyncCopyGlobalToLocal(op) => self.async_copy(op),
            AsyncCommitGroup(_) => self.issue(Task::new(Queue::CpAsync, |_| Ok(())).ending_group()),
            AsyncWait(op) => self.await_groups(Queue::CpAsync, op.num(m)),
            _ => Err(self.unsupported()),
        }?;
        Ok(Flow::Next)
    }

    fn ttng(&mut self, op: ttng::AnyOp) -> Result<Flow> {
        use ttng::AnyOp::*;
        let m = self.m;
        match op {
            WaitBarrier(op) => return self.wait_barrier(op),
            InitBarrier(op) => self.retire_barrier(op.alloc(m))?.init(op.count(m) as i32),
            InvalBarrier(op) => self
                .retire_barrier(op.alloc(m))
                .map(|barrier| barrier.invalidate()),
            ArriveBarrier(op) => self.arrive(op.alloc(m), op.pred(m), op.count(m), 0),
            BarrierExpect(op) => self.arrive(op.alloc(m), Some(op.pred(m)), 1, op.size(m)),
            TcGen5Commit(op) => self.commit(op.barrier(m), op.pred(m)),
            AsyncCopyMbarrierArrive(op) => self.arrive_after_copies(op),
            // Proxies see the same memory here, and accesses to tensor memory are done when they return.
            FenceAsyncShared(_) | TensormapFenceproxyAcquire(_) | TmemWait(_) => Ok(()),

            TensormapCreate(op) => self.create_tensor_map(op),
            ReinterpretTensorDescriptor(op) => self.pass_on(op.raw_desc(m)),
            AsyncTmaCopyGlobalToLocal(_) | AsyncTmaGather(_) => {
                self.tma_load(self.current(ttng::TmaLoad::of)?)
            }
            AsyncTmaCopyLocalToGlobal(_) | AsyncTmaReduce(_) | AsyncTmaScatter(_) => {
                self.tma_store(self.current(ttng::TmaStore::of)?)
            }
            AsyncTmaStoreWait(op) => self.await_groups(Queue::TmaStores, op.pendings(m)),

            TmemAlloc(op) => self.allocate(op.src(m)),
            TmemLoad(op) => self.tmem_load(op),
            TmemStore(op) if self.holds(op.pred(m))? => self.store_local(op.src(m), op.dst(m)),
            TmemStore(_) => Ok(()),
            TmemSubslice(op) => {
                self.derive_view(op.src(m), |this, view| this.tmem_subslice(op, view))
            }
            TmemCopy(op) => self.tmem_copy(op),

            WarpGroupDot(op) => self.wgmma(op),
            WarpGroupDotWait(op) => {
                self.await_groups(Queue::Wgmma, op.pendings(m))?;
                self.give_all(self.all_contents(op.inputs(m)))
            }
            TcGen5Mma(_) | TcGen5MmaScaled(_) => self.tcgen05_mma(self.current(ttng::MmaV5::of)?),
            PackedArith(op) => self.packed_arithmetic(op),

            ClcTryCancel(op) => self.try_cancel(op.result(m), Some(op.mbarrier(m))),
            ClcTryCancelSync(_) => self.try_cancel_now(),
            ClcLoadResult(op) => self.load_local(op.src(m)),
            ClcIsCanceled(op) => self.is_canceled(op.clc_result(m)),
            ClcGetProgramId(op) => self.canceled_id(op.clc_result(m), op.dim(m) as usize),
            _ => Err(self.unsupported()),
        }?;
        Ok(Flow::Next)
    }

    fn nvws(&mut self, op: nvws::AnyOp) -> Result<Flow> {
        use nvws::AnyOp::*;
        let m = self.m;
        match op {
            WarpGroup(op) => return self.warp_group(op),
            WarpGroupYield(_) | WarpGroupReturn(_) => return Ok(self.end_region()),
            ArefPutEnter(_) => return self.enter_slot(Side::Put),
            ArefGetEnter(_) => return self.enter_slot(Side::Get),
            ArefPutExit(_) => self.exit_slot(Side::Put),
            ArefGetExit(_) => self.exit_slot(Side::Get),
            ArefPhi(op) => self.local_or_remote(op),
            ArefCreate(_) => self.create_aref(),
            ArefBuffer(op) => self.give_slot_views(&self.slot(op.token(m))?),
            DescriptorLoad(_) | DescriptorGather(_) => {
                self.load_slot(self.current(nvws::DescriptorLoadLike::of)?)
            }
            ClcTryCancel(op) => self.try_cancel(op.result(m), None),
            _ => Err(self.unsupported()),
        }?;
        Ok(Flow::Next)
    }
}
