//! Translates a kernel as a whole: its arguments, and its body once for each CTA.

use aref_dialects::Release;
use aref_dialects::tt::TensorDesc;
use aref_ir::Value;
use aref_ir::decl::Traits;

use super::cluster::Cluster;
use super::scalars::{Family, uniform_integer};
use super::{Emitted, Emitter, Kernel, Strand, late, names, types};
use crate::program::{Event, Input, InputKind, Partition, PartitionId, Program, Reg};

impl<'m> Emitter<'m> {
    fn arguments(&self) -> &'m [Value] {
        self.m
            .entry_of(self.function, 0)
            .map_or(&[], |entry| self.m.arguments(entry))
    }

    pub(super) fn kernel(mut self) -> Kernel {
        let mut input_names = Vec::new();
        for (index, &argument) in self.arguments().iter().enumerate() {
            let name = names::argument_name(self.m, argument, index);
            input_names.extend([name.clone(), format!("arg{index}")]);
            self.argument_names.insert(argument, name);
        }
        for of in ["program_id", "num_programs"] {
            input_names.extend(["x", "y", "z"].map(|axis| format!("{of}.{axis}")));
        }
        let name = self.m.symbol_name(self.function).unwrap_or("module").into();
        let (function, program) = (self.function, self.program());
        input_names.extend(
            program
                .iter()
                .flat_map(|program| &program.inputs)
                .map(|input| input.name.clone()),
        );
        Kernel {
            name,
            function,
            input_names,
            program,
        }
    }

    fn program(mut self) -> Emitted<Program> {
        let (m, function, release) = (self.m, self.function, self.release());
        if !m.has(function, Traits::CALLABLE) {
            return Err(self.refuse(
                function,
                "touches barriers or shared memory outside a function",
            ));
        }
        self.cluster = Cluster::of(m, self.flow, function, self.conventions)
            .map_err(|(op, why)| self.refuse(op, why))?;
        for (index, &argument) in self.arguments().iter().enumerate() {
            if self.slice.values[argument] {
                self.values[argument].value = Some(self.argument(argument, index)?);
            }
        }
        self.all_ctas()?;
        self.builder.program.fences_reads = release >= Release::V3_7;
        self.builder.program.guards_reuse_in_peers = release >= Release::V3_8;
        Ok(late::finish(self.builder, release))
    }

    /// The first CTA starts the others, and waits for them once it has ended. Neither orders anything.
    fn all_ctas(&mut self) -> Emitted {
        let function = self.function;
        let main = |cta| Partition {
            name: "default".into(),
            entry: 0,
            cta,
            engines: Vec::new(),
        };
        self.builder
            .program
            .partitions
            .extend((0..self.cluster.size).map(main));
        let peers = (1..self.cluster.size).map(PartitionId::new);
        let over = (self.cluster.size > 1).then(|| self.builder.jump());
        for peer in peers.clone() {
            self.builder.program.partitions[peer.index()].entry = self.builder.here();
            self.cta(peer)?;
            self.act(function, Event::Exit, None);
        }
        self.strand = Strand::new(PartitionId::MAIN);
        if let Some(over) = over {
            self.builder.aim(over, self.builder.here());
            self.start_cluster_barriers();
        }
        peers
            .clone()
            .for_each(|peer| self.act(function, Event::Spawn(peer), None));
        self.cta(PartitionId::MAIN)?;
        peers.for_each(|peer| self.act(function, Event::Join(peer), None));
        self.act(function, Event::Exit, None);
        Ok(())
    }

    /// Emits the body for the CTA whose rank is the number of its first partition.
    fn cta(&mut self, main: PartitionId) -> Emitted {
        self.strand = Strand::new(main);
        self.builder.start_cta(main.index());
        self.enter_cta();
        self.follow_refusals(self.function, None);
        if self.slice.ops[self.function] {
            self.region(self.m.regions(self.function).get(0))?;
        }
        self.leave_cta();
        self.act(self.function, Event::End, None);
        Ok(())
    }

    fn argument(&mut self, argument: Value, index: usize) -> Emitted<Reg> {
        let ty = self.ty(argument);
        if types::is_view(ty) {
            return Err(self.refuse(
                self.function,
                "takes shared or tensor memory from a caller that is not in the module",
            ));
        }
        let is_pointer = types::is_pointer(ty) && !ty.is_tensor();
        if is_pointer && !self.slice.tested_pointers.contains(&argument) {
            // Far enough apart that the buffers are distinct.
            return Ok(self.builder.constant((index as i64 + 1) << 40));
        }
        let identity = self.builder.define(Family::Argument.token(index));
        let (kind, bits) = match types::scalar_bits(ty) {
            _ if is_pointer => (InputKind::Pointer, 64),
            Some(bits) if self.is_descriptor_extent(index) => (InputKind::Extent, bits),
            Some(bits) => (InputKind::Argument, bits),
            None => return Ok(identity),
        };
        let attrs = self
            .m
            .attr(self.function, "arg_attrs")
            .and_then(|all| all.as_array()?.get(index)?.as_dictionary());
        let divisibility = attrs
            .and_then(|attrs| uniform_integer(attrs.get("tt.divisibility")?))
            .unwrap_or(1);
        let (name, alias) = (
            self.argument_names[&argument].clone(),
            Some(format!("arg{index}")),
        );
        Ok(self.builder.choose(
            identity,
            Input {
                name,
                alias,
                kind,
                bits,
                divisibility,
                varies: false,
            },
        ))
    }

    /// A descriptor that the host passes is followed by its shape, in 32 bits, and by its strides, in 64.
    fn is_descriptor_extent(&self, index: usize) -> bool {
        let arguments = self.arguments();
        let run_of = |bits, from: usize| {
            arguments[from..]
                .iter()
                .take_while(|&&it| self.ty(it).is_int(bits))
                .count()
        };
        let Some(before) = arguments[..=index]
            .iter()
            .rposition(|&it| !self.ty(it).is_int(32))
        else {
            return false;
        };
        let rank = run_of(32, before + 1);
        TensorDesc::of(self.ty(arguments[before]))
            .is_some_and(|descriptor| rank >= descriptor.shape.len())
            && run_of(64, before + 1 + rank) >= rank
    }
}
